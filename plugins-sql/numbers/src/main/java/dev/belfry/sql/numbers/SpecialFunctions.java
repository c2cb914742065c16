package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.Decimals.exp;
import static dev.belfry.sql.numbers.Decimals.ln;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.collect.ImmutableList;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;

/** The error and gamma functions. Their series are summed in decimals, so that no digit is lost. */
@SqlTraits(volatility = IMMUTABLE)
final class SpecialFunctions {
  private static final MathContext DIGITS = new MathContext(50);
  private static final BigDecimal PI =
      new BigDecimal("3.14159265358979323846264338327950288419716939937511");
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /**
   * Above this the continued fraction of erfc converges quickly, and below it the series of erf.
   */
  private static final double TAIL = 3;

  /** From here on erfc is below the least double. */
  private static final double ERFC_VANISHES = 28;

  /** Stirling's series is exact enough from here on. */
  private static final int STIRLING_FROM = 200;

  /** The reciprocals of that series' coefficients. */
  private static final ImmutableList<Integer> STIRLING_DIVISORS =
      ImmutableList.of(12, -360, 1260, -1680, 1188);

  private SpecialFunctions() {}

  @SqlFunction
  static double erf(double value) {
    return Math.abs(value) < TAIL
        ? Math.copySign(erfSeries(value).doubleValue(), value)
        : Math.copySign(1 - erfc(Math.abs(value)), value);
  }

  @SqlFunction
  static double erfc(double value) {
    if (Double.isNaN(value) || value > ERFC_VANISHES) {
      return value > 0 ? 0 : value;
    }
    if (value < TAIL) {
      return value > -TAIL
          ? BigDecimal.ONE.subtract(erfSeries(value)).doubleValue()
          : 2 - erfc(-value);
    }
    BigDecimal x = new BigDecimal(value);
    BigDecimal fraction = x;
    for (int k = 120; k > 0; k--) {
      fraction = x.add(BigDecimal.valueOf(k / 2.0).divide(fraction, DIGITS));
    }
    return bell(x).divide(fraction, DIGITS).doubleValue();
  }

  @SqlFunction
  static double gamma(double value) {
    if (Double.isNaN(value) || value == Double.POSITIVE_INFINITY) {
      return value;
    }
    if (isPole(value) || Math.abs(value) > STIRLING_FROM) {
      throw NumberErrors.outOfRange(Types.FLOAT8);
    }
    double size = exp(logGamma(value), DIGITS).doubleValue();
    return FloatFunctions.inRange(value < 0 && Math.floor(value) % 2 != 0 ? -size : size);
  }

  @SqlFunction
  static double lgamma(double value) {
    if (!Double.isFinite(value)) {
      return Math.abs(value);
    }
    if (isPole(value)) {
      throw NumberErrors.outOfRange(Types.FLOAT8);
    }
    if (value < -STIRLING_FROM) {
      return Math.log(Math.PI / Math.abs(Math.sin(Math.PI * (value % 1)))) - lgamma(1 - value);
    }
    return value == 1 || value == 2 ? 0 : FloatFunctions.inRange(logGamma(value).doubleValue());
  }

  private static boolean isPole(double value) {
    return value <= 0 && Math.rint(value) == value;
  }

  private static BigDecimal erfSeries(double value) {
    BigDecimal x = new BigDecimal(value, DIGITS);
    BigDecimal twiceSquare = x.multiply(x.add(x), DIGITS);
    BigDecimal term = x.add(x);
    BigDecimal sum = term;
    for (int odd = 3; odd < 200; odd += 2) {
      term = term.multiply(twiceSquare).divide(BigDecimal.valueOf(odd), DIGITS);
      sum = sum.add(term, DIGITS);
    }
    return sum.multiply(bell(x), DIGITS);
  }

  private static BigDecimal bell(BigDecimal x) {
    return exp(x.multiply(x, DIGITS).negate(), DIGITS).divide(PI.sqrt(DIGITS), DIGITS);
  }

  private static BigDecimal logGamma(double value) {
    BigDecimal x = new BigDecimal(value);
    BigDecimal shifted = BigDecimal.ONE;
    for (; x.doubleValue() < STIRLING_FROM; x = x.add(BigDecimal.ONE)) {
      shifted = shifted.multiply(x.abs(), DIGITS);
    }
    BigDecimal sum = x.subtract(HALF)
        .multiply(ln(x, DIGITS))
        .subtract(x)
        .add(ln(PI.add(PI), DIGITS).multiply(HALF));
    for (int k = 0; k < STIRLING_DIVISORS.size(); k++) {
      sum = sum.add(
          x.pow(-2 * k - 1, DIGITS).divide(BigDecimal.valueOf(STIRLING_DIVISORS.get(k)), DIGITS),
          DIGITS);
    }
    return sum.subtract(ln(shifted, DIGITS), DIGITS);
  }
}
