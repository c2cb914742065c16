package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigInteger;

/**
 * The spellings of numbers that Java does not read: other radixes, and underscores among digits.
 */
public final class Numerals {
  /** Converting takes quadratic time, and a number of more bits than this is beyond every type. */
  private static final int MAX_BITS = 4 * Numeric.MAX_INTEGER_DIGITS;

  private Numerals() {}
  /** The radix that a prefix such as {@code 0x} at this place announces; otherwise 10. */
  public static int radixAt(String text, int at) {
    if (at + 1 >= text.length() || text.charAt(at) != '0') {
      return 10;
    }
    return switch (text.charAt(at + 1)) {
      case 'x', 'X' -> 16;
      case 'o', 'O' -> 8;
      case 'b', 'B' -> 2;
      default -> 10;
    };
  }
  /** Where a run of digits ends, each of which may have an underscore before it. */
  public static int endOfDigits(String text, int start, int radix) {
    int at = start;
    while (isDigit(text, at, radix)
        || (text.startsWith("_", at)
            && isDigit(text, at + 1, radix)
            && (at > start || radix != 10))) {
      at++;
    }
    return at;
  }
  /** The same number in decimal and without underscores. Any other text comes back as it is. */
  public static String plain(String text) {
    int start = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    int radix = radixAt(text, start);
    if (radix != 10) {
      if (text.length() == start + 2 || endOfDigits(text, start + 2, radix) < text.length()) {
        return text;
      }
      if (text.length() > MAX_BITS / Integer.numberOfTrailingZeros(radix)) {
        throw SqlError.NUMBER_OUT_OF_RANGE.because(quote(text) + " is out of range");
      }
      return text.substring(0, start)
          + new BigInteger(text.substring(start + 2).replace("_", ""), radix);
    }
    for (int at = text.indexOf('_'); at >= 0; at = text.indexOf('_', at + 1)) {
      if (at == 0 || !isDigit(text, at - 1, radix) || !isDigit(text, at + 1, radix)) {
        return text;
      }
    }
    return text.replace("_", "");
  }

  private static boolean isDigit(String text, int at, int radix) {
    return at < text.length()
        && text.charAt(at) <= 'f'
        && Character.digit(text.charAt(at), radix) >= 0;
  }
}
