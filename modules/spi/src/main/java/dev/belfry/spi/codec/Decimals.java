package dev.belfry.spi.codec;

import dev.belfry.api.Numeric;
import java.math.BigDecimal;

/**
 * The format of a numeric, as 0.digits times a power of ten.
 *
 * <pre>
 * | kind 1 | exponent 4 | digit pairs, 1 to 100 | 0 | scale 2 |
 * </pre>
 *
 * <p>Zero, the infinities and NaN have only a kind and a scale. A negative number's exponent,
 * digits and terminator are inverted. The key form is all but the scale.
 */
final class Decimals {
  static final int SCALE_BYTES = 2;

  private static final byte NEGATIVE_INFINITY = 1;
  private static final byte NEGATIVE = 2;
  private static final byte ZERO = 3;
  private static final byte POSITIVE = 4;
  private static final byte POSITIVE_INFINITY = 5;
  private static final byte NAN = 6;

  private static final int EXPONENT = 1;
  private static final int DIGITS = 5;
  private static final int PAIRS_IN_A_LONG = 9;

  private Decimals() {}

  static void encode(Numeric value, Slice out) {
    if (!value.isFinite()) {
      byte infinity = value.doubleValue() < 0 ? NEGATIVE_INFINITY : POSITIVE_INFINITY;
      encodeKind(value.isNaN() ? NAN : infinity, 0, out);
      return;
    }
    BigDecimal decimal = value.toBigDecimal();
    if (decimal.signum() == 0) {
      encodeKind(ZERO, decimal.scale(), out);
      return;
    }
    String digits = decimal.unscaledValue().abs().toString();
    int significant = digits.length();
    while (digits.charAt(significant - 1) == '0') {
      significant--;
    }
    int pairs = (significant + 1) / 2;
    int flip = decimal.signum() < 0 ? -1 : 0;
    byte[] bytes = out.allocate(DIGITS + pairs + 1 + SCALE_BYTES);
    bytes[0] = flip == 0 ? POSITIVE : NEGATIVE;
    Words.write(bytes, EXPONENT, Integer.BYTES, (digits.length() - decimal.scale()) ^ flip);
    for (int pair = 0; pair < pairs; pair++) {
      int tens = digits.charAt(2 * pair) - '0';
      int ones = 2 * pair + 1 < significant ? digits.charAt(2 * pair + 1) - '0' : 0;
      bytes[DIGITS + pair] = (byte) ((tens * 10 + ones + 1) ^ flip);
    }
    bytes[DIGITS + pairs] = (byte) flip;
    Words.SHORT.set(bytes, DIGITS + pairs + 1, (short) decimal.scale());
  }

  static Numeric decode(byte[] bytes, int offset, int length) {
    int scale = (short) Words.SHORT.get(bytes, offset + length - SCALE_BYTES);
    return switch (bytes[offset]) {
      case NEGATIVE_INFINITY -> Numeric.NEGATIVE_INFINITY;
      case POSITIVE_INFINITY -> Numeric.POSITIVE_INFINITY;
      case NAN -> Numeric.NAN;
      case ZERO -> Numeric.of(0, scale);
      default -> decodeDigits(bytes, offset, length - DIGITS - 1 - SCALE_BYTES, scale);
    };
  }

  /** Where a key form ends whose bytes are xor-ed with {@code flip}; -1 if it is cut off. */
  static int end(byte[] bytes, int offset, int limit, int flip) {
    int kind = bytes[offset] ^ flip;
    if (kind != NEGATIVE && kind != POSITIVE) {
      return offset + 1;
    }
    int terminator = kind == NEGATIVE ? ~flip : flip;
    for (int at = offset + DIGITS; at < limit; at++) {
      if (bytes[at] == terminator) {
        return at + 1;
      }
    }
    return -1;
  }

  private static void encodeKind(byte kind, int scale, Slice out) {
    byte[] bytes = out.allocate(1 + SCALE_BYTES);
    bytes[0] = kind;
    Words.SHORT.set(bytes, 1, (short) scale);
  }

  private static Numeric decodeDigits(byte[] bytes, int offset, int pairs, int scale) {
    int flip = bytes[offset] == NEGATIVE ? -1 : 0;
    int exponent = (int) Words.read(bytes, offset + EXPONENT, Integer.BYTES) ^ flip;
    int first = offset + DIGITS;
    boolean padded = ((bytes[first + pairs - 1] ^ flip) - 1) % 10 == 0;
    int places = Math.max(scale, 2 * pairs - exponent - (padded ? 1 : 0));
    if (pairs <= PAIRS_IN_A_LONG && exponent + places <= 2 * PAIRS_IN_A_LONG) {
      long digits = shortNumber(bytes, first, pairs, flip);
      int zeros = exponent + places - 2 * pairs; // -1 drops the padding
      digits = zeros < 0 ? digits / 10 : digits;
      for (; zeros > 0; zeros--) {
        digits *= 10;
      }
      return Numeric.of(flip == 0 ? digits : -digits, places);
    }
    BigDecimal value = wholeNumber(bytes, first, pairs, flip)
        .scaleByPowerOfTen(exponent - 2 * pairs)
        .setScale(places);
    return Numeric.of(flip == 0 ? value : value.negate());
  }

  /** Joins halves, since adding digits one by one would take quadratic time. */
  private static BigDecimal wholeNumber(byte[] bytes, int first, int pairs, int flip) {
    if (pairs > PAIRS_IN_A_LONG) {
      int low = pairs / 2;
      return wholeNumber(bytes, first, pairs - low, flip)
          .movePointRight(2 * low)
          .add(wholeNumber(bytes, first + pairs - low, low, flip));
    }
    return BigDecimal.valueOf(shortNumber(bytes, first, pairs, flip));
  }

  private static long shortNumber(byte[] bytes, int first, int pairs, int flip) {
    long whole = 0;
    for (int pair = 0; pair < pairs; pair++) {
      whole = whole * 100 + (bytes[first + pair] ^ flip) - 1;
    }
    return whole;
  }
}
