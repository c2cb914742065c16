package dev.belfry.sql.spi.type;

import dev.belfry.api.Numeric;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/**
 * The binary form of a numeric, whose digits are in base 10,000.
 *
 * <pre>
 * 0 digits (2)   2 weight of the first (2)   4 sign (2)   6 scale (2)   8 digits (2 each)
 * </pre>
 */
final class BinaryNumerics {
  private static final int DECIMALS_PER_DIGIT = 4;
  private static final int BASE = 10_000;
  private static final int POSITIVE = 0;
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xC000;
  private static final int POSITIVE_INFINITY = 0xD000;
  private static final int NEGATIVE_INFINITY = 0xF000;

  private BinaryNumerics() {}

  @SuppressWarnings("ByteBufferBackingArray") // header() allocates each buffer
  static byte[] encode(Numeric number) {
    if (!number.isFinite()) {
      int infinity = number.doubleValue() > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY;
      return header(0, 0, number.isNaN() ? NAN : infinity, 0).array();
    }
    BigDecimal value = number.toBigDecimal();
    if (value.signum() == 0) {
      return header(0, 0, POSITIVE, value.scale()).array();
    }
    int fractionDigits = (value.scale() + DECIMALS_PER_DIGIT - 1) / DECIMALS_PER_DIGIT;
    String decimals = value
        .abs()
        .setScale(fractionDigits * DECIMALS_PER_DIGIT)
        .unscaledValue()
        .toString();
    String padded = "0".repeat(Math.floorMod(-decimals.length(), DECIMALS_PER_DIGIT)) + decimals;
    int allDigits = padded.length() / DECIMALS_PER_DIGIT;
    int digits = allDigits;
    while (digitAt(padded, digits - 1) == 0) {
      digits--;
    }
    int sign = value.signum() < 0 ? NEGATIVE : POSITIVE;
    ByteBuffer out = header(digits, allDigits - fractionDigits - 1, sign, value.scale());
    for (int i = 0; i < digits; i++) {
      out.putShort(digitAt(padded, i));
    }
    return out.array();
  }

  static Numeric decode(ByteBuffer in) {
    int digits = in.getChar();
    int weight = in.getShort();
    int sign = in.getChar();
    int scale = in.getChar();
    StringBuilder decimals = new StringBuilder("0");
    for (int i = 0; i < digits; i++) {
      int digit = in.getChar();
      if (digit >= BASE) {
        throw Types.NUMERIC.malformed();
      }
      decimals.append(Integer.toString(BASE + digit), 1, 1 + DECIMALS_PER_DIGIT);
    }
    return switch (sign) {
      case NAN -> Numeric.NAN;
      case POSITIVE_INFINITY -> Numeric.POSITIVE_INFINITY;
      case NEGATIVE_INFINITY -> Numeric.NEGATIVE_INFINITY;
      case POSITIVE, NEGATIVE -> {
        BigDecimal size = new BigDecimal(
                new BigInteger(decimals.toString()), (digits - weight - 1) * DECIMALS_PER_DIGIT)
            .setScale(scale, RoundingMode.DOWN);
        yield Numeric.of(sign == NEGATIVE ? size.negate() : size);
      }
      default -> throw Types.NUMERIC.malformed();
    };
  }

  private static short digitAt(String decimals, int digit) {
    int start = digit * DECIMALS_PER_DIGIT;
    return (short) Integer.parseInt(decimals, start, start + DECIMALS_PER_DIGIT, 10);
  }

  private static ByteBuffer header(int digits, int weight, int sign, int scale) {
    return ByteBuffer.allocate(Short.BYTES * (4 + digits))
        .putShort((short) digits)
        .putShort((short) weight)
        .putShort((short) sign)
        .putShort((short) scale);
  }
}
