package dev.belfry.sql.bits;

import com.google.common.base.Strings;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import java.util.function.IntBinaryOperator;

/**
 * A bit string. Immutable.
 *
 * @param digits its zeros and ones
 * @param isNumber whether it is an integer's, which keeps its right end when it is given a length
 */
record Bits(String digits, boolean isNumber) {
  /** As for any computed text. */
  static final int MAX_LENGTH = 64 << 20;

  static Bits of(String digits) {
    checkLength(digits.length());
    return new Bits(digits, false);
  }

  static Bits ofNumber(long number) {
    return new Bits(Strings.padStart(Long.toBinaryString(number), Long.SIZE, '0'), true);
  }

  static void checkLength(long length) {
    if (length > MAX_LENGTH) {
      throw SqlError.LIMIT_EXCEEDED.because("a bit string has at most " + MAX_LENGTH + " bits");
    }
  }

  int length() {
    return digits.length();
  }

  /** Cut or padded, as by a cast. */
  Bits resized(int length) {
    if (length <= length()) {
      return of(isNumber ? digits.substring(length() - length) : digits.substring(0, length));
    }
    return of(
        isNumber
            ? Strings.padStart(digits, length, digits.charAt(0))
            : Strings.padEnd(digits, length, '0'));
  }

  /** The bits of a number of at most {@code width} of them. */
  long toNumber(int width) {
    if (length() > width) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(
          "an integer of that type has only " + width + " bits");
    }
    return digits.isEmpty() ? 0 : Long.parseUnsignedLong(digits, 2);
  }

  Bits combine(Bits other, IntBinaryOperator operation) {
    if (length() != other.length()) {
      throw new BelfryException("22026", "the two bit strings have different lengths");
    }
    char[] result = new char[length()];
    for (int i = 0; i < result.length; i++) {
      result[i] = operation.applyAsInt(digits.charAt(i) - '0', other.digits.charAt(i) - '0') == 0
          ? '0'
          : '1';
    }
    return of(new String(result));
  }

  /** To the left, or for a negative distance to the right. The length stays. */
  Bits shifted(long distance) {
    int moved = (int) Math.min(Math.abs(distance), length());
    String zeros = "0".repeat(moved);
    return of(
        distance >= 0
            ? digits.substring(moved) + zeros
            : zeros + digits.substring(0, length() - moved));
  }

  /** The bits from one position up to another, both from 1, as far as it has them. */
  String between(long start, long end) {
    int from = (int) Math.max(0, Math.min(length(), start - 1));
    return digits.substring(from, (int) Math.max(from, Math.min(length(), end - 1)));
  }
}
