package dev.belfry.sql.time;

import static dev.belfry.sql.time.TimeOfDayType.TIME;

import dev.belfry.sql.spi.type.KeyForm;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.TimeParser;
import dev.belfry.sql.spi.type.TimePrinter;
import dev.belfry.sql.spi.type.Times;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * {@code time with time zone}. Two that are at the same moment in different zones are not equal.
 */
final class ZonedTimeType extends SqlType {
  static final ZonedTimeType TIMETZ = new ZonedTimeType();

  private static final Comparator<ZonedTime> ORDER =
      Comparator.comparingLong(ZonedTime::utcMicros).thenComparingInt(time -> -time.offset());

  private ZonedTimeType() {
    super("timetz", ZonedTime.class, 1266, 1270);
  }

  static ZonedTime read(SqlType type, String text, TextContext context) {
    OffsetDateTime time = TimeParser.parseClock(type, text, context);
    long micros = ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time.toLocalDateTime());
    return new ZonedTime(new TimeOfDay(micros), time.getOffset().getTotalSeconds());
  }

  @Override
  public Category category() {
    return Category.TIME;
  }

  @Override
  public int size() {
    return Long.BYTES + Integer.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return read(this, text, context);
  }

  @Override
  public String format(Object value, TextContext context) {
    ZonedTime zoned = (ZonedTime) value;
    return TIME.format(zoned.time(), context) + TimePrinter.offset(zoned.offset());
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return new ZonedTime(TIME.decode(in), -in.getInt());
  }

  @Override
  public byte[] encode(Object value) {
    ZonedTime zoned = (ZonedTime) value;
    return ByteBuffer.allocate(size())
        .putLong(zoned.time().micros())
        .putInt(-zoned.offset())
        .array();
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of((first, second) -> ORDER.compare((ZonedTime) first, (ZonedTime) second));
  }

  @Override
  public int hash(Object value) {
    return value.hashCode();
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> {
      key.integer(((ZonedTime) value).utcMicros());
      key.integer(-((ZonedTime) value).offset());
    });
  }

  @Override
  public int modifier(List<String> written) {
    return Times.precision(written, this);
  }

  @Override
  public Object fit(Object value, int modifier) {
    ZonedTime zoned = (ZonedTime) value;
    return new ZonedTime(TIME.fit(zoned.time(), modifier), zoned.offset());
  }

  @Override
  public String spelling(int modifier) {
    return TIME.spelling(modifier).replace("without", "with");
  }
}
