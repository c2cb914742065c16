package dev.belfry.sql.numbers;

import java.math.BigDecimal;
import java.math.MathContext;

/** The exponential function and the logarithm, to any number of significant digits. */
final class Decimals {
  /** Squaring loses up to 8 digits, and a logarithm near 1 up to 10. */
  private static final int GUARD_DIGITS = 12;

  private static final int HALVINGS = 8;

  private Decimals() {}
  /** The power of ten of the first digit of a number that is not zero. */
  static int magnitude(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }
  /** The common logarithm of a positive number that may be beyond any double. */
  static double roughLog10(BigDecimal value) {
    int magnitude = magnitude(value);
    return Math.abs(magnitude) < 300
        ? Math.log10(value.doubleValue())
        : magnitude
            + Math.log10(
                value.round(MathContext.DECIMAL64).scaleByPowerOfTen(-magnitude).doubleValue());
  }
  /** Halves the argument until its series converges quickly, and squares the sum as often. */
  static BigDecimal exp(BigDecimal value, MathContext digits) {
    MathContext work = new MathContext(digits.getPrecision() + GUARD_DIGITS);
    int halvings = value.toBigInteger().bitLength() + HALVINGS;
    BigDecimal small = value.multiply(BigDecimal.valueOf(5, 1).pow(halvings), work);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = small;
    for (int n = 2; term.signum() != 0 && magnitude(term) > -work.getPrecision(); n++) {
      sum = sum.add(term, work);
      term = term.multiply(small, work).divide(BigDecimal.valueOf(n), work);
    }
    for (int i = 0; i < halvings; i++) {
      sum = sum.multiply(sum, work);
    }
    return sum.round(digits);
  }
  /** Corrects a double's estimate by the series of artanh, which gains 20 digits a term. */
  static BigDecimal ln(BigDecimal value, MathContext digits) {
    MathContext work = new MathContext(digits.getPrecision() + GUARD_DIGITS);
    double rough = roughLog10(value) * Math.log(10);
    BigDecimal estimate = Math.abs(rough) < 1e-10 ? BigDecimal.ZERO : BigDecimal.valueOf(rough);
    BigDecimal power = exp(estimate, work);
    BigDecimal ratio = value.subtract(power).divide(value.add(power), work);
    BigDecimal square = ratio.multiply(ratio, work);
    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal term = ratio;
    for (int odd = 1;
        term.signum() != 0 && magnitude(ratio) - magnitude(term) < work.getPrecision();
        odd += 2) {
      sum = sum.add(term.divide(BigDecimal.valueOf(odd), work), work);
      term = term.multiply(square, work);
    }
    return estimate.add(sum.add(sum), digits);
  }
}
