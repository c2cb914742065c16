package dev.belfry.sql.time;

import com.google.common.primitives.Longs;
import dev.belfry.sql.spi.type.KeyForm;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.TimePrinter;
import dev.belfry.sql.spi.type.Times;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** {@code time without time zone}. */
final class TimeOfDayType extends SqlType {
  static final TimeOfDayType TIME = new TimeOfDayType();

  private TimeOfDayType() {
    super("time", TimeOfDay.class, 1083, 1183);
  }

  @Override
  public Category category() {
    return Category.TIME;
  }

  @Override
  public int size() {
    return Long.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return ZonedTimeType.read(this, text, context).time();
  }

  @Override
  public String format(Object value, TextContext context) {
    return TimePrinter.clock(((TimeOfDay) value).micros());
  }

  @Override
  protected TimeOfDay decode(ByteBuffer in) {
    long micros = in.getLong();
    if (micros < 0 || micros > Interval.MICROS_PER_DAY) {
      throw TimeArithmetic.outOfRange();
    }
    return new TimeOfDay(micros);
  }

  @Override
  public byte[] encode(Object value) {
    return Longs.toByteArray(((TimeOfDay) value).micros());
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.comparingLong(time -> ((TimeOfDay) time).micros()));
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> key.integer(((TimeOfDay) value).micros()));
  }

  @Override
  public int modifier(List<String> written) {
    return Times.precision(written, this);
  }

  @Override
  public TimeOfDay fit(Object value, int modifier) {
    return new TimeOfDay(Times.round(((TimeOfDay) value).micros(), modifier));
  }

  @Override
  public String spelling(int modifier) {
    return "time" + (modifier == NO_MODIFIER ? "" : "(" + modifier + ")") + " without time zone";
  }
}
