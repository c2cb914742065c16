package dev.belfry.sql.type;

import static dev.belfry.sql.error.Failure.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.error.Failure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text forms of integers, numerics and floats. */
final class TextNumbers {
  private static final Pattern DECIMAL =
      Pattern.compile("([+-]?(?:\\d++\\.?\\d*+|\\.\\d++))(?:[eE][+-]?\\d++)?");

  /** Parsing a decimal takes quadratic time, so one that cannot be in range is not tried. */
  private static final int MAX_NUMERIC_CHARS = Numeric.MAX_INTEGER_DIGITS + Numeric.MAX_SCALE + 16;

  /** Any decimal of so few digits is the only one that reads as its double. */
  private static final int UNAMBIGUOUS_DIGITS = 15;

  private TextNumbers() {}

  static long parseInteger(SqlType type, String text, long max) {
    String digits = TextValues.trim(text);
    int start = digits.startsWith("-") || digits.startsWith("+") ? 1 : 0;
    boolean valid = digits.length() > start;
    for (int i = start; valid && i < digits.length(); i++) {
      valid = digits.charAt(i) >= '0' && digits.charAt(i) <= '9';
    }
    if (!valid) {
      throw TextValues.invalid(type, text);
    }
    try {
      long value = Long.parseLong(digits);
      if (value > max || value < -max - 1) {
        throw outOfRange(type, text);
      }
      return value;
    } catch (NumberFormatException tooLong) {
      throw outOfRange(type, text);
    }
  }

  static Numeric parseNumeric(String text) {
    String digits = TextValues.trim(text);
    if (!DECIMAL.matcher(digits).matches()) {
      double special = parseSpecial(SqlType.NUMERIC, text);
      if (Double.isNaN(special)) {
        return Numeric.NAN;
      }
      return special > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }
    if (digits.length() > MAX_NUMERIC_CHARS) {
      throw outOfRange(SqlType.NUMERIC, text);
    }
    try {
      return Numeric.of(new BigDecimal(digits));
    } catch (NumberFormatException hugeExponent) {
      throw outOfRange(SqlType.NUMERIC, text);
    }
  }

  static double parseFloat(String text) {
    Matcher decimal = DECIMAL.matcher(TextValues.trim(text));
    if (!decimal.matches()) {
      return parseSpecial(SqlType.FLOAT8, text);
    }
    double value = Double.parseDouble(decimal.group());
    boolean underflow = value == 0 && decimal.group(1).chars().anyMatch(c -> c > '0');
    if (underflow || Double.isInfinite(value)) {
      throw outOfRange(SqlType.FLOAT8, text);
    }
    return value;
  }

  /** The fewest digits that read back as this value. */
  static String formatFloat(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return Double.compare(value, 0) < 0 ? "-0" : "0";
    }
    BigDecimal shortest = shortestDecimal(value).stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= -4 && exponent < UNAMBIGUOUS_DIGITS) {
      return shortest.toPlainString();
    }
    String padding = Math.abs(exponent) < 10 ? "0" : "";
    return shortest.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + padding
        + Math.abs(exponent);
  }

  /** Before Java 19, {@link Double#toString} sometimes gives more digits than are needed. */
  private static BigDecimal shortestDecimal(double value) {
    boolean normal = Math.abs(value) >= Double.MIN_NORMAL;
    BigDecimal quick = BigDecimal.valueOf(value);
    if (normal && Math.abs(value) < 1e15 && quick.precision() <= UNAMBIGUOUS_DIGITS) {
      return quick;
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = normal ? UNAMBIGUOUS_DIGITS : 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (Double.parseDouble(rounded.toString()) == value && !isHalfway(rounded, exact, value)) {
        return rounded;
      }
    }
  }

  /** PostgreSQL never prints a decimal that lies just between two doubles, though it reads back. */
  private static boolean isHalfway(BigDecimal decimal, BigDecimal exact, double value) {
    double neighbour = decimal.compareTo(exact) > 0 ? Math.nextUp(value) : Math.nextDown(value);
    return Double.isFinite(neighbour)
        && decimal.add(decimal).compareTo(exact.add(new BigDecimal(neighbour))) == 0;
  }

  private static double parseSpecial(SqlType type, String text) {
    return switch (Ascii.toLowerCase(TextValues.trim(text))) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw TextValues.invalid(type, text);
    };
  }

  private static BelfryException outOfRange(SqlType type, String text) {
    return Failure.NUMBER_OUT_OF_RANGE.because(quote(text) + " is out of range for " + type);
  }
}
