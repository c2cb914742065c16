package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes the text of the floats of one width, which are passed as doubles. */
enum FloatForm {
  SINGLE(6, Float.MIN_NORMAL),
  DOUBLE(15, Double.MIN_NORMAL);

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern HEXADECIMAL = Pattern.compile(
      "[+-]?0[xX](\\p{XDigit}++\\.?\\p{XDigit}*+|\\.\\p{XDigit}++)([pP][+-]?\\d++)?");

  /** Any decimal of so few digits is the only one that reads as its float. */
  final int unambiguousDigits;

  private final double leastNormal;

  FloatForm(int unambiguousDigits, double leastNormal) {
    this.unambiguousDigits = unambiguousDigits;
    this.leastNormal = leastNormal;
  }

  double parse(String text, SqlType type) {
    String trimmed = StoredType.SPACES.trimFrom(text);
    Matcher number = DECIMAL.matcher(trimmed);
    if (!number.matches()) {
      if (!number.usePattern(HEXADECIMAL).matches()) {
        return trimmed.matches("(?i)[+-]nan") ? Double.NaN : parseSpecial(text, type);
      }
      trimmed += number.group(2) == null ? "p0" : "";
    }
    double value = read(trimmed);
    boolean underflow = value == 0 && number.group(1).chars().anyMatch(c -> c > '0');
    if (underflow || Double.isInfinite(value)) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(quote(text) + " is out of range for " + type);
    }
    return value;
  }

  static double parseSpecial(String text, SqlType type) {
    return switch (Ascii.toLowerCase(StoredType.SPACES.trimFrom(text))) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw type.invalid(text);
    };
  }

  String format(double value, TextStyle style) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return Double.compare(value, 0) < 0 ? "-0" : "0";
    }
    int digits = Math.max(1, unambiguousDigits + Math.min(0, style.extraFloatDigits()));
    BigDecimal decimal = (style.extraFloatDigits() > 0
            ? shortestDecimal(value)
            : new BigDecimal(value, new MathContext(digits, RoundingMode.HALF_EVEN)))
        .stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= -4 && exponent < digits) {
      return decimal.toPlainString();
    }
    String padding = Math.abs(exponent) < 10 ? "0" : "";
    return decimal.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + padding
        + Math.abs(exponent);
  }

  private double read(String digits) {
    return this == SINGLE ? Float.parseFloat(digits) : Double.parseDouble(digits);
  }
  /** Before Java 19, {@link Double#toString} sometimes gives more digits than are needed. */
  private BigDecimal shortestDecimal(double value) {
    boolean normal = Math.abs(value) >= leastNormal;
    BigDecimal quick =
        this == SINGLE ? new BigDecimal(Float.toString((float) value)) : BigDecimal.valueOf(value);
    if (normal
        && Math.abs(value) < Math.pow(10, unambiguousDigits)
        && quick.precision() <= unambiguousDigits) {
      return quick;
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = normal ? unambiguousDigits : 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (read(rounded.toString()) == value && !isHalfway(rounded, exact, value)) {
        return rounded;
      }
    }
  }
  /** PostgreSQL never prints a decimal that lies just between two floats, though it reads back. */
  private boolean isHalfway(BigDecimal decimal, BigDecimal exact, double value) {
    double direction =
        decimal.compareTo(exact) > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    double neighbour = this == SINGLE
        ? Math.nextAfter((float) value, direction)
        : Math.nextAfter(value, direction);
    return Double.isFinite(neighbour)
        && decimal.add(decimal).compareTo(exact.add(new BigDecimal(neighbour))) == 0;
  }
}
