package dev.belfry.sql.session;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** An extension with one of each thing that an extension can have. */
final class Colours implements SqlExtension {
  record Colour(int rgb) {}

  record Channel(String name, int level) {}

  static final class Blend {
    private int rgb;

    public void add(Colour colour, boolean counts) {
      rgb |= counts ? colour.rgb() : 0;
    }

    public Colour result() {
      return new Colour(rgb);
    }
  }

  private final SqlType colour = new SqlType("colour", Colour.class) {
    @Override
    public Object parse(String text, TextContext context) {
      if (!text.matches("#\\p{XDigit}{6}")) {
        throw invalid(text);
      }
      return new Colour(HexFormat.fromHexDigits(text, 1, text.length()));
    }

    @Override
    public String format(Object value, TextContext context) {
      return "#%06x".formatted(((Colour) value).rgb());
    }

    @Override
    public Optional<Comparator<Object>> order() {
      return Optional.of(Comparator.comparingInt(value -> ((Colour) value).rgb()));
    }
  };

  private final int version;

  Colours(int version) {
    this.version = version;
  }

  @Override
  public List<SqlType> types() {
    return List.of(colour);
  }

  @Override
  public List<Language> languages() {
    return List.of(new Language() {
      @Override
      public String name() {
        return "paint";
      }

      @Override
      public void run(String code, CallContext context) {
        context.set("application_name", code, false);
      }
    });
  }

  @SqlFunction
  int coloursVersion() {
    return version;
  }

  @SqlFunction
  static Colour rgb(int red, int green, int blue) {
    return new Colour(red << 16 | green << 8 | blue);
  }

  @SqlFunction
  static Object firstOf(List<?> items) {
    return items.get(0);
  }

  @SqlOperator("|")
  static Colour mix(Colour left, Colour right) {
    return new Colour(left.rgb() | right.rgb());
  }

  @SqlOperator("~")
  static Colour opposite(Colour colour) {
    return new Colour(colour.rgb() ^ 0xffffff);
  }

  @SqlCast(SqlCast.Context.IMPLICIT)
  static Colour fromNumber(long rgb) {
    return new Colour((int) rgb);
  }

  @SqlAggregate
  static Blend blend() {
    return new Blend();
  }

  @SqlTableFunction
  static Iterator<Channel> channelsOf(Colour colour) {
    return List.of(new Channel("red", colour.rgb() >> 16), new Channel("blue", colour.rgb() & 0xff))
        .iterator();
  }
}
