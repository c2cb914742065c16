package dev.belfry.spi.codec;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The types whose values fit in a {@code long}, called a word: 0 or 1 for a bool, an integer
 * itself, a float8's bits, a date's days since 1970, and a time's microseconds since 2000. The
 * infinite dates and times are the extreme words of their width. Except for float8, words sort as
 * their values do. A word is stored big-endian with its sign bit flipped.
 */
public final class Words {
  /** From 1970 to 2000. Counting from 2000 lets the last timestamp, in 294276, fit. */
  public static final long EPOCH_SECOND = 946_684_800;

  static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, BIG_ENDIAN);
  static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, BIG_ENDIAN);
  static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, BIG_ENDIAN);

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;

  /** The dates from 1970 to 2059 that have been read. Threads that race store equal ones. */
  private static final @Nullable LocalDate[] DATES = new LocalDate[1 << 15];

  private Words() {}

  /** The bytes that each value of a type takes, or 0 if that varies. */
  public static int width(Type type) {
    return switch (type) {
      case BOOL -> 1;
      case INT2 -> 2;
      case INT4, DATE -> 4;
      case INT8, FLOAT8, TIMESTAMP, TIMESTAMPTZ -> 8;
      case UUID -> 16;
      case NUMERIC, TEXT, BYTEA, CUSTOM -> 0;
    };
  }

  /** Whether a type's values are words. */
  public static boolean holds(Type type) {
    return type != Type.UUID && width(type) > 0;
  }

  /** The word for a value that its column can hold. */
  public static long of(Type type, Object value) {
    return switch (type) {
      case BOOL -> (Boolean) value ? 1 : 0;
      case INT2, INT4, INT8 -> ((Number) value).longValue();
      case FLOAT8 -> Double.doubleToLongBits((Double) value);
      case DATE -> ofDate((LocalDate) value);
      case TIMESTAMP -> ofTimestamp((LocalDateTime) value);
      case TIMESTAMPTZ -> ofInstant((Instant) value);
      default -> throw new IllegalArgumentException(type + " is not a word");
    };
  }

  /** The value that a word stands for. */
  public static Object toValue(Type type, long word) {
    return switch (type) {
      case BOOL -> Boolean.valueOf(word != 0);
      case INT2 -> Short.valueOf((short) word);
      case INT4 -> Integer.valueOf((int) word);
      case INT8 -> Long.valueOf(word);
      case FLOAT8 -> Double.valueOf(Double.longBitsToDouble(word));
      case DATE -> toDate(word);
      case TIMESTAMP -> toTimestamp(word);
      case TIMESTAMPTZ -> toInstant(word);
      default -> throw new IllegalArgumentException(type + " is not a word");
    };
  }

  /** Makes a float8's word sort as its value does, with -0 as 0 and NaN last. */
  public static long sortable(long floatBits) {
    return floatBits == Long.MIN_VALUE ? 0 : flipIfNegative(floatBits);
  }

  /** Its own inverse. */
  static long flipIfNegative(long floatBits) {
    return floatBits ^ ((floatBits >> 63) & Long.MAX_VALUE);
  }

  static long read(byte[] bytes, int offset, int width) {
    return switch (width) {
      case 8 -> (long) LONG.get(bytes, offset) ^ Long.MIN_VALUE;
      case 4 -> (int) INT.get(bytes, offset) ^ Integer.MIN_VALUE;
      case 2 -> (short) ((short) SHORT.get(bytes, offset) ^ Short.MIN_VALUE);
      default -> (byte) (bytes[offset] ^ Byte.MIN_VALUE);
    };
  }

  static void write(byte[] bytes, int offset, int width, long word) {
    switch (width) {
      case 8 -> LONG.set(bytes, offset, word ^ Long.MIN_VALUE);
      case 4 -> INT.set(bytes, offset, (int) word ^ Integer.MIN_VALUE);
      case 2 -> SHORT.set(bytes, offset, (short) (word ^ Short.MIN_VALUE));
      default -> bytes[offset] = (byte) (word ^ Byte.MIN_VALUE);
    }
  }

  private static long ofDate(LocalDate day) {
    return Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, day.toEpochDay()));
  }

  private static long ofTimestamp(LocalDateTime time) {
    if (time.equals(LocalDateTime.MIN)) {
      return Long.MIN_VALUE;
    }
    return time.equals(LocalDateTime.MAX) ? Long.MAX_VALUE : ofInstant(time.toInstant(UTC));
  }

  private static long ofInstant(Instant time) {
    if (time.equals(Instant.MIN)) {
      return Long.MIN_VALUE;
    }
    return time.equals(Instant.MAX)
        ? Long.MAX_VALUE
        : (time.getEpochSecond() - EPOCH_SECOND) * MICROS_PER_SECOND
            + time.getNano() / NANOS_PER_MICRO;
  }

  private static LocalDate toDate(long word) {
    if (word >= 0 && word < DATES.length) {
      LocalDate known = DATES[(int) word];
      if (known == null) {
        known = LocalDate.ofEpochDay(word);
        DATES[(int) word] = known;
      }
      return known;
    }
    if (word == Integer.MIN_VALUE) {
      return LocalDate.MIN;
    }
    return word == Integer.MAX_VALUE ? LocalDate.MAX : LocalDate.ofEpochDay(word);
  }

  private static LocalDateTime toTimestamp(long word) {
    if (word == Long.MIN_VALUE) {
      return LocalDateTime.MIN;
    }
    return word == Long.MAX_VALUE
        ? LocalDateTime.MAX
        : LocalDateTime.ofEpochSecond(epochSecond(word), nano(word), UTC);
  }

  private static Instant toInstant(long word) {
    if (word == Long.MIN_VALUE) {
      return Instant.MIN;
    }
    return word == Long.MAX_VALUE
        ? Instant.MAX
        : Instant.ofEpochSecond(epochSecond(word), nano(word));
  }

  private static long epochSecond(long word) {
    return Math.floorDiv(word, MICROS_PER_SECOND) + EPOCH_SECOND;
  }

  private static int nano(long word) {
    return (int) Math.floorMod(word, MICROS_PER_SECOND) * NANOS_PER_MICRO;
  }
}
