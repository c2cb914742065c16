package dev.belfry.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.CustomValue;
import dev.belfry.api.Numeric;
import dev.belfry.api.SqlState;
import dev.belfry.api.Type;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.KeyPart;
import dev.belfry.spi.codec.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A condition's operand, placed exactly among the values of a column's type (K5): at one of them,
 * or just beside one with no other in between.
 *
 * @param object that value, unless the type's values are words
 * @param word that value, if they are
 * @param side the sign of the operand minus that value
 */
record Constant(@Nullable Object object, long word, int side) {
  private static final BigInteger MICROS_PER_SECOND = BigInteger.valueOf(1_000_000);

  /** Fails, naming the column, if the operand's class does not compare with its type. */
  static Constant of(Column<?> column, Object operand) {
    Type type = column.type();
    Constant constant = switch (type) {
      case INT2, INT4, INT8 -> integer(operand, largestWord(type));
      case FLOAT8 -> float8(operand);
      case NUMERIC -> exactly(numeric(operand));
      case DATE -> date(operand);
      case TIMESTAMP, TIMESTAMPTZ -> time(instant(type, operand));
      case TEXT -> operand instanceof String text ? text(column, text) : null;
      case BOOL -> operand instanceof Boolean ? ofWord(Words.of(type, operand), 0) : null;
      case CUSTOM ->
        operand instanceof CustomValue value && isOf(column, value) ? exactly(value) : null;
      default -> type.javaType().isInstance(operand) ? exactly(operand) : null;
    };
    if (constant == null) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH,
          "column \"%s\" of type %s cannot be compared with a %s"
              .formatted(
                  column.name(),
                  column.customType().map(String::valueOf).orElse(type.toString()),
                  operand.getClass().getSimpleName()));
    }
    return constant;
  }

  /** The value's key form. */
  byte[] form(KeyPart part, EntryBuffer scratch) {
    scratch.clear();
    if (object == null) {
      part.writeWord(word, scratch);
    } else {
      part.write(object, scratch);
    }
    return scratch.toArray();
  }

  private static Constant ofWord(long word, int side) {
    return new Constant(null, word, side);
  }

  private static @Nullable Constant exactly(@Nullable Object value) {
    return value == null ? null : new Constant(value, 0, 0);
  }

  private static boolean isOf(Column<?> column, CustomValue value) {
    return value.type().oid() == column.customType().orElseThrow().oid();
  }

  private static long largestWord(Type type) {
    return Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * Words.width(type));
  }

  private static Constant clamp(long floor, int side, long min, long max) {
    if (floor < min) {
      return ofWord(min, -1);
    }
    return floor > max ? ofWord(max, 1) : ofWord(floor, side);
  }

  private static boolean isWhole(Object operand) {
    return operand instanceof Long
        || operand instanceof Integer
        || operand instanceof Short
        || operand instanceof Byte;
  }

  private static boolean isFloating(Object operand) {
    return operand instanceof Double || operand instanceof Float;
  }

  private static @Nullable Constant integer(Object operand, long max) {
    long min = -max - 1;
    if (isWhole(operand)) {
      return clamp(((Number) operand).longValue(), 0, min, max);
    }
    Numeric number = isFloating(operand) && Double.isFinite(((Number) operand).doubleValue())
        ? Numeric.of(new BigDecimal(((Number) operand).doubleValue()))
        : numeric(operand);
    if (number == null) {
      return null;
    }
    if (number.compareTo(Numeric.of(max)) > 0) {
      return ofWord(max, 1);
    }
    if (number.compareTo(Numeric.of(min)) < 0) {
      return ofWord(min, -1);
    }
    BigDecimal floor = number.toBigDecimal().setScale(0, RoundingMode.FLOOR);
    return ofWord(floor.longValueExact(), number.toBigDecimal().compareTo(floor));
  }

  /** A decimal fraction means the nearest double, as in SQL, or {@code = 0.1} could never match. */
  private static @Nullable Constant float8(Object operand) {
    if (isFloating(operand)) {
      return ofDouble(((Number) operand).doubleValue(), 0);
    }
    Numeric number = numeric(operand);
    if (number == null) {
      return null;
    }
    double nearest = number.doubleValue();
    if (!number.isFinite()) {
      return ofDouble(nearest, 0);
    }
    if (Double.isInfinite(nearest)) {
      return ofDouble(nearest, nearest > 0 ? -1 : 1);
    }
    boolean exact = nearest == 0 || isWhole(operand) || operand instanceof BigInteger;
    return ofDouble(nearest, exact ? number.toBigDecimal().compareTo(new BigDecimal(nearest)) : 0);
  }

  private static Constant ofDouble(double value, int side) {
    return ofWord(Double.doubleToLongBits(value), side);
  }

  private static @Nullable Numeric numeric(Object operand) {
    if (operand instanceof Numeric number) {
      return number;
    }
    if (operand instanceof BigDecimal decimal) {
      return Numeric.of(decimal);
    }
    if (operand instanceof BigInteger whole) {
      return Numeric.of(new BigDecimal(whole));
    }
    if (isWhole(operand)) {
      return Numeric.of(((Number) operand).longValue());
    }
    if (!isFloating(operand)) {
      return null;
    }
    double value = ((Number) operand).doubleValue();
    if (Double.isInfinite(value)) {
      return value > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }
    return Double.isNaN(value) ? Numeric.NAN : Numeric.of(BigDecimal.valueOf(value));
  }

  private static @Nullable Constant date(Object operand) {
    LocalDateTime time = localTime(operand);
    if (time == null) {
      return null;
    }
    if (time.equals(LocalDateTime.MIN) || time.equals(LocalDateTime.MAX)) {
      return ofWord(Words.of(Type.DATE, time.toLocalDate()), 0);
    }
    int side = time.toLocalTime().equals(LocalTime.MIDNIGHT) ? 0 : 1;
    long day = time.toLocalDate().toEpochDay();
    return clamp(day, side, Integer.MIN_VALUE + 1, Integer.MAX_VALUE - 1);
  }

  private static @Nullable LocalDateTime localTime(Object operand) {
    if (operand instanceof LocalDate day) {
      return day.equals(LocalDate.MAX) ? LocalDateTime.MAX : day.atStartOfDay();
    }
    return operand instanceof LocalDateTime time ? time : null;
  }

  /** A timestamp has the word of the same time in UTC. */
  private static @Nullable Instant instant(Type type, Object operand) {
    if (type == Type.TIMESTAMPTZ) {
      if (operand instanceof OffsetDateTime time) {
        return time.toInstant();
      }
      if (operand instanceof ZonedDateTime time) {
        return time.toInstant();
      }
      return operand instanceof Instant time ? time : null;
    }
    LocalDateTime time = localTime(operand);
    if (time == null) {
      return null;
    }
    if (time.equals(LocalDateTime.MIN)) {
      return Instant.MIN;
    }
    return time.equals(LocalDateTime.MAX) ? Instant.MAX : time.toInstant(UTC);
  }

  private static @Nullable Constant time(@Nullable Instant time) {
    if (time == null) {
      return null;
    }
    if (time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
      return ofWord(Words.of(Type.TIMESTAMPTZ, time), 0);
    }
    BigInteger micros = BigInteger.valueOf(time.getEpochSecond() - Words.EPOCH_SECOND)
        .multiply(MICROS_PER_SECOND)
        .add(BigInteger.valueOf(time.getNano() / 1000));
    long floor = micros.bitLength() < Long.SIZE
        ? micros.longValue()
        : micros.signum() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    return clamp(floor, time.getNano() % 1000 == 0 ? 0 : 1, Long.MIN_VALUE + 1, Long.MAX_VALUE - 1);
  }

  private static Constant text(Column<?> column, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (!UTF_8.newEncoder().canEncode(text)) {
          throw new BelfryException(
              SqlState.INVALID_CHARACTER,
              "the text compared with column \"%s\" has half a surrogate pair"
                  .formatted(column.name()));
        }
        break;
      }
    }
    return new Constant(text, 0, 0);
  }
}
