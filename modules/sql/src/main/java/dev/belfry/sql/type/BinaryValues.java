package dev.belfry.sql.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.error.Failure;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's binary forms, which are big-endian and count time from the year 2000. */
final class BinaryValues {
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
  private static final int MICROS_PER_SECOND = 1_000_000;

  private BinaryValues() {}

  static Object decode(SqlType type, byte[] bytes, int offset, int length) {
    ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
    try {
      Object value = read(type, bytes, in);
      if (in.hasRemaining()) {
        throw malformed(type);
      }
      return value;
    } catch (BufferUnderflowException tooShort) {
      throw malformed(type);
    }
  }

  static byte[] encode(SqlType type, Object value) {
    return switch (type) {
      case BOOL -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
      case INT2 -> Shorts.toByteArray((Short) value);
      case INT4 -> Ints.toByteArray((Integer) value);
      case INT8 -> Longs.toByteArray((Long) value);
      case FLOAT8 -> Longs.toByteArray(Double.doubleToLongBits((Double) value));
      case NUMERIC -> BinaryNumerics.encode((Numeric) value);
      case TEXT, VARCHAR, UNKNOWN, VOID -> ((String) value).getBytes(UTF_8);
      case BYTEA -> (byte[]) value;
      case UUID -> encodeUuid((UUID) value);
      case DATE -> Ints.toByteArray(daysOf((LocalDate) value));
      case TIMESTAMP, TIMESTAMPTZ -> Longs.toByteArray(microsOf(value));
      case INTERVAL -> encodeInterval((Interval) value);
      default -> encodeArray(type.element().orElseThrow(), (List<?>) value);
    };
  }

  static BelfryException malformed(SqlType type) {
    return Failure.BAD_BINARY.because("the bytes are not the binary form of a " + type);
  }

  private static Object read(SqlType type, byte[] bytes, ByteBuffer in) {
    return switch (type) {
      case BOOL -> in.get() != 0;
      case INT2 -> in.getShort();
      case INT4 -> in.getInt();
      case INT8 -> in.getLong();
      case FLOAT8 -> in.getDouble();
      case NUMERIC -> BinaryNumerics.decode(in);
      case TEXT, VARCHAR, UNKNOWN, VOID -> {
        String text = TextValues.decodeUtf8(bytes, in.position(), in.remaining());
        in.position(in.limit());
        yield text;
      }
      case BYTEA -> {
        byte[] copy = new byte[in.remaining()];
        in.get(copy);
        yield copy;
      }
      case UUID -> new UUID(in.getLong(), in.getLong());
      case DATE -> dateOf(in.getInt());
      case TIMESTAMP, TIMESTAMPTZ -> timeOf(type, in.getLong());
      case INTERVAL -> {
        long micros = in.getLong();
        int days = in.getInt();
        yield new Interval(in.getInt(), days, micros);
      }
      default -> readArray(type, bytes, in);
    };
  }

  private static List<@Nullable Object> readArray(SqlType type, byte[] bytes, ByteBuffer in) {
    SqlType element = type.element().orElseThrow();
    int dimensions = in.getInt();
    in.getInt(); // whether any element is NULL
    int elementOid = in.getInt();
    if (dimensions > 1) {
      throw TextArrays.manyDimensions();
    }
    boolean isText = element == SqlType.TEXT || element == SqlType.VARCHAR;
    if (dimensions < 0 || (elementOid != element.oid() && !isText)) {
      throw malformed(type);
    }
    List<@Nullable Object> values = new ArrayList<>();
    int count = dimensions == 0 ? 0 : in.getInt();
    if (dimensions == 1 && in.getInt() != 1 && count > 0) {
      throw Failure.NOT_SUPPORTED.because("an array that does not start at 1 is not supported");
    }
    TextArrays.checkLength(count);
    for (int i = 0; i < count; i++) {
      int length = in.getInt();
      if (length < -1 || length > in.remaining()) {
        throw malformed(type);
      }
      values.add(length < 0 ? null : decode(element, bytes, in.position(), length));
      in.position(in.position() + Math.max(0, length));
    }
    return values;
  }

  private static byte[] encodeArray(SqlType element, List<?> values) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(values.isEmpty() ? 0 : 1);
    out.writeInt(values.stream().anyMatch(Objects::isNull) ? 1 : 0);
    out.writeInt(element.oid());
    if (!values.isEmpty()) {
      out.writeInt(values.size());
      out.writeInt(1);
    }
    for (Object value : values) {
      if (value == null) {
        out.writeInt(-1);
      } else {
        byte[] bytes = encode(element, value);
        out.writeInt(bytes.length);
        out.write(bytes);
      }
    }
    return out.toByteArray();
  }

  private static byte[] encodeUuid(UUID id) {
    return ByteBuffer.allocate(16)
        .putLong(id.getMostSignificantBits())
        .putLong(id.getLeastSignificantBits())
        .array();
  }

  private static byte[] encodeInterval(Interval span) {
    return ByteBuffer.allocate(16)
        .putLong(span.micros())
        .putInt(span.days())
        .putInt(span.months())
        .array();
  }

  private static int daysOf(LocalDate day) {
    int sign = Times.infinitySign(day);
    if (sign != 0) {
      return sign > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    return (int) (day.toEpochDay() - EPOCH_DAY);
  }

  private static Object dateOf(int days) {
    return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
        ? Times.infinity(SqlType.DATE, days)
        : Times.checked(LocalDate.ofEpochDay(EPOCH_DAY + days));
  }

  private static long microsOf(Object time) {
    int sign = Times.infinitySign(time);
    if (sign != 0) {
      return sign > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    Instant instant = time instanceof LocalDateTime local ? local.toInstant(UTC) : (Instant) time;
    return (instant.getEpochSecond() - EPOCH_SECOND) * MICROS_PER_SECOND + instant.getNano() / 1000;
  }

  private static Object timeOf(SqlType type, long micros) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return Times.infinity(type, Long.signum(micros));
    }
    Instant instant = Instant.ofEpochSecond(
        EPOCH_SECOND + micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * 1000);
    return Times.convert(instant, type, UTC);
  }
}
