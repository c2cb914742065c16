package dev.belfry.sql.spi.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import dev.belfry.api.Numeric;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Builds a value's key, by which the engine indexes and compares it without knowing its type. A key
 * is a series of shapes. Two keys compare as their first unequal shapes do, which must be of one
 * kind. Something of varying length writes {@code flag(true)} before each item, and then
 * {@code flag(false)}.
 */
public final class KeyWriter {
  /** No index takes so long a key. The rest is digested, which keeps unequal keys apart. */
  private static final int MAX_ORDERED_BYTES = 2048;

  /** The integers in this range take one byte. Others have a byte for their length first. */
  private static final int MIN_SMALL = -16;

  private static final int MAX_SMALL = 200;
  private static final int SMALL_BIAS = 0x20;
  private static final int TERMINATOR = 0;
  private static final int ESCAPE = 1;

  private byte[] bytes = new byte[16];
  private int length;

  KeyWriter() {}

  /** False sorts first. */
  public void flag(boolean value) {
    integer(value ? 1 : 0);
  }

  /** A signed number. A small one takes little room. */
  public void integer(long value) {
    if (value >= MIN_SMALL && value <= MAX_SMALL) {
      put((int) value + SMALL_BIAS);
      return;
    }
    int size = Long.BYTES - Long.numberOfLeadingZeros(value < 0 ? ~value : value) / Byte.SIZE;
    put(SMALL_BIAS + (value < 0 ? MIN_SMALL - size : MAX_SMALL + size));
    for (int shift = Byte.SIZE * (size - 1); shift >= 0; shift -= Byte.SIZE) {
      put((int) (value >> shift));
    }
  }

  /** -0 equals 0, and NaN sorts last. */
  public void float8(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    integer(bits ^ ((bits >> 63) & Long.MAX_VALUE));
  }

  /** Its scale does not count, and NaN sorts last. */
  public void numeric(Numeric value) {
    if (!value.isFinite()) {
      integer(value.isNaN() ? 3 : value.doubleValue() > 0 ? 2 : -2);
      return;
    }
    BigDecimal decimal = value.toBigDecimal();
    int sign = decimal.signum();
    integer(sign);
    if (sign != 0) {
      String digits = decimal.unscaledValue().abs().toString();
      integer(sign * ((long) digits.length() - decimal.scale()));
      int start = length;
      text(CharMatcher.is('0').trimTrailingFrom(digits));
      for (int at = start; sign < 0 && at < length; at++) {
        bytes[at] = (byte) ~bytes[at];
      }
    }
  }

  /** By code point. */
  public void text(String value) {
    bytes(value.getBytes(UTF_8));
  }

  /** As unsigned bytes. */
  public void bytes(byte[] value) {
    for (byte next : value) {
      boolean escaped = next == TERMINATOR || next == ESCAPE;
      if (escaped) {
        put(ESCAPE);
      }
      put(escaped ? next + 1 : next);
    }
    put(TERMINATOR);
  }

  byte[] finish() {
    if (length > MAX_ORDERED_BYTES) {
      byte[] digest = Hashing.sha256().hashBytes(bytes, 0, length).asBytes();
      length = MAX_ORDERED_BYTES;
      for (byte next : digest) {
        put(next);
      }
    }
    return Arrays.copyOf(bytes, length);
  }

  private void put(int oneByte) {
    if (length == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    bytes[length++] = (byte) oneByte;
  }
}
