package dev.belfry.sql.spi.type;

import static java.time.ZoneOffset.UTC;

import com.google.common.primitives.Longs;
import dev.belfry.api.Column;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;

/** The timestamps with and without a zone. Their binary form counts microseconds from 2000. */
final class TimestampType extends StoredType {
  private static final long EPOCH_SECOND = DateType.EPOCH_DAY * 86_400;
  private static final int MICROS_PER_SECOND = 1_000_000;

  private final boolean zoned;

  TimestampType(Type stored, int oid, int arrayOid, String spelling) {
    super(stored.toString(), stored, oid, arrayOid, spelling);
    this.zoned = stored == Type.TIMESTAMPTZ;
  }

  @Override
  public Category category() {
    return Category.TIME;
  }

  @Override
  public boolean isPreferred() {
    return zoned;
  }

  @Override
  public int size() {
    return Long.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return TimeParser.parse(this, text, context);
  }

  @Override
  boolean loadUsual(
      byte[] bytes, int start, int end, Loader.Draft row, int position, TextContext context) {
    long micros = UsualTimes.epochMicros(bytes, start, end, zoned ? context.zone() : null);
    if (micros != UsualTimes.UNUSUAL) {
      row.setMicros(position, micros);
    }
    return micros != UsualTimes.UNUSUAL;
  }

  @Override
  public String format(Object value, TextContext context) {
    return zoned
        ? TimePrinter.instant((Instant) value, context.zone(), context.style())
        : TimePrinter.timestamp((LocalDateTime) value, context.style());
  }

  @Override
  protected Object decode(ByteBuffer in) {
    long micros = in.getLong();
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return Times.infinity(this, Long.signum(micros));
    }
    Instant instant = Instant.ofEpochSecond(
        EPOCH_SECOND + micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * 1000);
    return Times.convert(instant, this, UTC);
  }

  @Override
  public byte[] encode(Object value) {
    int sign = Times.infinitySign(value);
    if (sign != 0) {
      return Longs.toByteArray(sign > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
    }
    Instant instant = zoned ? (Instant) value : ((LocalDateTime) value).toInstant(UTC);
    return Longs.toByteArray(
        (instant.getEpochSecond() - EPOCH_SECOND) * MICROS_PER_SECOND + instant.getNano() / 1000);
  }

  @Override
  public int modifier(List<String> written) {
    return Times.precision(written, this);
  }
  /** A half goes away from the year 2000, which is PostgreSQL's zero. */
  @Override
  public Object fit(Object value, int modifier) {
    if (Times.isInfinite(value)) {
      return value;
    }
    long micros = Times.round(Longs.fromByteArray(encode(value)), modifier);
    return decode(ByteBuffer.wrap(Longs.toByteArray(micros)));
  }

  @Override
  public Column<?> column(String name, int modifier) {
    Column<?> column = super.column(name, modifier);
    return modifier == NO_MODIFIER ? column : column.withFractionDigits(modifier);
  }

  @Override
  public int modifierOf(Column<?> column) {
    return column.fractionDigits().orElse(NO_MODIFIER);
  }

  @Override
  public String spelling(int modifier) {
    String plain = super.spelling(modifier);
    return modifier == NO_MODIFIER ? plain : plain.replaceFirst(" ", "(" + modifier + ") ");
  }

  @Override
  public long heapBytes(Object value) {
    return zoned ? OBJECT_BYTES : 2L * OBJECT_BYTES;
  }
}
