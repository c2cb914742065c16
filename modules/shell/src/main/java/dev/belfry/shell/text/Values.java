package dev.belfry.shell.text;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Type;
import dev.belfry.sql.api.ColumnParser;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a column's values into text and back. What it prints, it reads as the same value. */
public final class Values {
  private static final int QUOTED_CHARS = 60;
  private static final Pattern UUID_SHAPE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern BYTES_SHAPE = Pattern.compile("\\\\x\\p{XDigit}*+");
  private static final TextContext IN_UTC = TextContext.in(ZoneOffset.UTC);

  /** How SQL prints a time before Christ or after the year 9999, as no other source does. */
  private static final Pattern DISTANT_TIME =
      Pattern.compile("\\d{5,7}-\\d\\d-.*|\\d{4}-\\d\\d-.* BC");

  private static final Set<Type> PLAIN_TYPES = EnumSet.complementOf(EnumSet.of(Type.CUSTOM));

  private Values() {}

  /**
   * The value of a text, or null if it is not of this type. Only text keeps outer spaces. That of a
   * custom type stays as it is, for a {@link ColumnParser}.
   */
  public static @Nullable Object parse(Type type, String written, Notation notation) {
    if (type == Type.TEXT || type == Type.CUSTOM) {
      return written;
    }
    String text = strip(written);
    if (text.isEmpty()) {
      return null;
    }
    return switch (type) {
      case BOOL -> bool(text, notation);
      case INT2, INT4, INT8 -> narrow(Numbers.whole(text, notation), type);
      case NUMERIC -> Numbers.exact(text, notation);
      case FLOAT8 -> Numbers.approximate(text, notation);
      case DATE -> orDistant(Dates.date(text, notation), type, text);
      case TIMESTAMP -> orDistant(Dates.timestamp(text, notation), type, text);
      case TIMESTAMPTZ -> orDistant(Dates.instant(text, notation), type, text);
      case UUID -> UUID_SHAPE.matcher(text).matches() ? UUID.fromString(text) : null;
      case BYTEA ->
        text.length() % 2 == 0 && BYTES_SHAPE.matcher(text).matches()
            ? HexFormat.of().parseHex(text, 2, text.length())
            : null;
      default -> text;
    };
  }

  /** The value of a text that was typed in a command. Fails, naming the column. */
  public static Object parse(Column<?> column, String text) {
    Object value = parse(column.type(), text, Notation.PLAIN);
    if (value == null) {
      throw new ShellFailure(misfit(column, text));
    }
    return value;
  }

  /** The same for a value to store, in a column of any type. */
  public static Object parse(ReadTransaction transaction, Column<?> column, String text) {
    return column.type() == Type.CUSTOM
        ? ColumnParser.of(transaction, column).parse(text)
        : parse(column, text);
  }

  /** A column of a type that {@link #type} or else SQL knows. */
  public static Column<?> column(ReadTransaction transaction, String name, String type) {
    try {
      return Column.of(name, type(type));
    } catch (ShellFailure notPlain) {
      try {
        return ColumnParser.column(transaction, name, type);
      } catch (BelfryException unknown) {
        throw notPlain;
      }
    }
  }

  /** Says that a text is not a value of a column. */
  public static String misfit(Column<?> column, String text) {
    return "%s is not a valid %s for column \"%s\""
        .formatted(quote(text), column.type(), column.name());
  }

  /** A type by its name in Belfry or its usual name in SQL. */
  public static Type type(String name) {
    String folded = name.toLowerCase(Locale.ROOT);
    return switch (folded) {
      case "boolean" -> Type.BOOL;
      case "smallint" -> Type.INT2;
      case "int", "integer" -> Type.INT4;
      case "bigint" -> Type.INT8;
      case "float", "double" -> Type.FLOAT8;
      case "decimal" -> Type.NUMERIC;
      case "varchar" -> Type.TEXT;
      default ->
        PLAIN_TYPES.stream()
            .filter(type -> type.toString().equals(folded))
            .findAny()
            .orElseThrow(() -> new ShellFailure(
                "there is no type %s. Choose one of %s.".formatted(quote(name), PLAIN_TYPES)));
    };
  }

  /** A value as text. Numbers and truth values are as in Java and JSON, and the rest as in SQL. */
  public static String print(Object value) {
    if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
      for (SqlType type : Types.stored()) {
        if (type.valueClass().isInstance(value)) {
          return type.format(value, IN_UTC);
        }
      }
    }
    return value.toString();
  }

  /** A user's text, shortened and quoted for a message. */
  public static String quote(String text) {
    return '"'
        + (text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text)
        + '"';
  }

  /** A count with its noun, such as {@code 1,200 rows}. */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Spells out the characters that a terminal would act on, so that a text stays on its line. */
  public static String escape(String text) {
    if (text.chars().noneMatch(Values::isControl)) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    text.chars().forEach(c -> {
      switch (c) {
        case '\n' -> escaped.append("\\n");
        case '\r' -> escaped.append("\\r");
        case '\t' -> escaped.append("\\t");
        default -> escaped.append(isControl(c) ? "\\u%04x".formatted(c) : Character.toString(c));
      }
    });
    return escaped.toString();
  }

  /** Removes outer spaces, no-break ones too. */
  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** Only the very text that this type prints is taken, so that no part of it is dropped. */
  private static @Nullable Object orDistant(@Nullable Object time, Type type, String text) {
    if (time != null || !DISTANT_TIME.matcher(text).matches()) {
      return time;
    }
    try {
      Object distant = Types.of(type).parse(text, IN_UTC);
      return print(distant).equals(text) ? distant : null;
    } catch (BelfryException noTime) {
      return null;
    }
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00a0';
  }

  /** Line separators and the overrides of writing direction count too. */
  private static boolean isControl(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  private static @Nullable Boolean bool(String text, Notation notation) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> Boolean.TRUE;
      case "false" -> Boolean.FALSE;
      case "t", "yes", "y", "on", "1" -> notation.guessing() ? null : Boolean.TRUE;
      case "f", "no", "n", "off", "0" -> notation.guessing() ? null : Boolean.FALSE;
      default -> null;
    };
  }

  private static @Nullable Object narrow(@Nullable Long whole, Type type) {
    if (whole == null || type == Type.INT8) {
      return whole;
    }
    if (type == Type.INT4) {
      return whole == whole.intValue() ? Integer.valueOf(whole.intValue()) : null;
    }
    return whole == whole.shortValue() ? Short.valueOf(whole.shortValue()) : null;
  }
}
