package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberErrors.outOfRange;
import static dev.belfry.sql.numbers.NumericArithmetic.roughly;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.math.BigIntegerMath;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Roots, powers and logarithms of numerics. As in PostgreSQL, a result has about 16 significant
 * digits, no fewer places than an argument, and at most 1000 places.
 */
@SqlTraits(volatility = IMMUTABLE)
final class NumericPowers {
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int MAX_PLACES = 1000;
  private static final int GUARD_DIGITS = 16;

  /** The greatest argument of the exponential function. */
  private static final double MAX_EXPONENT = 6000;

  private static final double LOG10_E = Math.log10(Math.E);
  private static final BigDecimal NEAR_ONE = new BigDecimal("0.1");
  private static final Numeric ONE = Numeric.of(1);

  private NumericPowers() {}

  @SqlFunction
  static Numeric sqrt(Numeric value) {
    if (roughly(value) < 0) {
      throw NumberErrors.negativeRoot();
    }
    if (!value.isFinite()) {
      return value;
    }
    BigDecimal square = value.toBigDecimal();
    int group = square.signum() == 0 ? 0 : Math.floorDiv(Decimals.magnitude(square), 4);
    int places = places(2 * group + 1, square.scale());
    BigInteger scaled = square.movePointRight(2 * (places + 1)).toBigInteger();
    return rounded(
        new BigDecimal(BigIntegerMath.sqrt(scaled, RoundingMode.DOWN), places + 1), places);
  }

  @SqlFunction
  static Numeric exp(Numeric value) {
    if (!value.isFinite()) {
      return roughly(value) < 0 ? Numeric.of(0) : value;
    }
    double rough = value.doubleValue();
    if (rough >= MAX_EXPONENT) {
      throw outOfRange(Types.NUMERIC);
    }
    if (rough <= -MAX_EXPONENT) {
      return rounded(BigDecimal.ZERO, MAX_PLACES);
    }
    int magnitude = (int) (rough * LOG10_E);
    int places = places(magnitude, value.toBigDecimal().scale());
    return rounded(Decimals.exp(value.toBigDecimal(), digits(magnitude, places)), places);
  }

  @SqlFunction
  static Numeric ln(Numeric value) {
    NumberErrors.checkLogarithm(roughly(value));
    if (!value.isFinite()) {
      return value;
    }
    int magnitude = magnitudeOfLn(value.toBigDecimal());
    int places = places(magnitude, value.toBigDecimal().scale());
    return rounded(Decimals.ln(value.toBigDecimal(), digits(magnitude, places)), places);
  }

  @SqlFunction({"log", "log10"})
  static Numeric log(Numeric value) {
    return log(Numeric.of(10), value);
  }

  @SqlFunction
  static Numeric log(Numeric base, Numeric value) {
    if (base.isNaN() || value.isNaN()) {
      return Numeric.NAN;
    }
    NumberErrors.checkLogarithm(Math.min(roughly(base), roughly(value)));
    if (!base.isFinite() || !value.isFinite()) {
      return NumberCasts.toNumeric(roughly(value) / roughly(base));
    }
    if (base.equals(ONE)) {
      throw NumberErrors.divisionByZero();
    }
    BigDecimal b = base.toBigDecimal();
    BigDecimal x = value.toBigDecimal();
    int magnitude = magnitudeOfLn(x) - magnitudeOfLn(b);
    int places = places(magnitude, Math.max(b.scale(), x.scale()));
    MathContext digits = digits(magnitude, places);
    return rounded(Decimals.ln(x, digits).divide(Decimals.ln(b, digits), digits), places);
  }

  @SqlFunction({"power", "pow"})
  @SqlOperator("^")
  static Numeric power(Numeric base, Numeric exponent) {
    boolean isFraction =
        exponent.isFinite() && !NumericFunctions.trunc(exponent).equals(exponent);
    NumberErrors.checkPower(roughly(base), roughly(exponent), isFraction);
    boolean isOdd =
        exponent.isFinite() && exponent.toBigDecimal().toBigInteger().testBit(0);
    if (!base.isFinite() || !exponent.isFinite()) {
      // Only the side of 1 that the base is on matters, and whether the exponent is odd.
      double size = Math.pow(2, NumericArithmetic.abs(base).compareTo(ONE));
      return NumberCasts.toNumeric(
          FloatFunctions.power(roughly(base) * size, roughly(exponent) * (isOdd ? 1 : 2)));
    }
    BigDecimal b = base.toBigDecimal().abs();
    BigDecimal e = exponent.toBigDecimal();
    Numeric size = !isFraction && e.toBigInteger().bitLength() < Integer.SIZE
        ? wholePower(b, e)
        : realPower(b, e);
    return isOdd && roughly(base) < 0 ? NumericArithmetic.negate(size) : size;
  }

  private static Numeric wholePower(BigDecimal base, BigDecimal exponent) {
    int times = exponent.intValue();
    double magnitude = base.signum() == 0 ? 0 : times * Decimals.roughLog10(base);
    if (magnitude > Numeric.MAX_INTEGER_DIGITS) {
      throw outOfRange(Types.NUMERIC);
    }
    if (magnitude + 1 < -MAX_PLACES) {
      return rounded(BigDecimal.ZERO, MAX_PLACES);
    }
    int places = places((int) magnitude, Math.max(base.scale(), exponent.scale()));
    MathContext digits = digits((int) magnitude, places);
    BigDecimal power = BigDecimal.ONE;
    long count = Math.abs((long) times);
    for (long bit = Long.highestOneBit(count); bit > 0; bit >>= 1) {
      power = power.multiply(power, digits);
      power = (count & bit) == 0 ? power : power.multiply(base, digits);
    }
    return rounded(times < 0 ? BigDecimal.ONE.divide(power, digits) : power, places);
  }

  private static Numeric realPower(BigDecimal base, BigDecimal exponent) {
    if (base.signum() == 0) {
      return rounded(BigDecimal.ZERO, SIGNIFICANT_DIGITS);
    }
    boolean nearOne = magnitudeOfLn(base) < 0;
    BigDecimal roughLn = nearOne
        ? Decimals.ln(base, MathContext.DECIMAL64)
        : BigDecimal.valueOf(Decimals.roughLog10(base) / LOG10_E);
    double rough = roughLn.multiply(exponent, MathContext.DECIMAL64).doubleValue();
    if (rough >= MAX_EXPONENT) {
      throw outOfRange(Types.NUMERIC);
    }
    if (rough <= -MAX_EXPONENT) {
      return rounded(BigDecimal.ZERO, MAX_PLACES);
    }
    int magnitude = (int) (rough * LOG10_E);
    int places = places(magnitude, Math.max(base.scale(), exponent.scale()));
    MathContext digits = digits(magnitude, places);
    return rounded(
        Decimals.exp(Decimals.ln(base, digits).multiply(exponent, digits), digits), places);
  }

  private static int magnitudeOfLn(BigDecimal value) {
    BigDecimal excess = value.subtract(BigDecimal.ONE).abs();
    if (excess.compareTo(NEAR_ONE) <= 0) {
      return excess.signum() == 0 ? 0 : Decimals.magnitude(excess);
    }
    return (int) Math.log10(Math.abs(Decimals.roughLog10(value) / LOG10_E));
  }

  private static int places(int magnitude, int atLeast) {
    return Math.min(Math.max(SIGNIFICANT_DIGITS - magnitude, atLeast), MAX_PLACES);
  }

  private static MathContext digits(int magnitude, int places) {
    return new MathContext(Math.max(0, magnitude + places) + GUARD_DIGITS);
  }

  private static Numeric rounded(BigDecimal value, int places) {
    return Numeric.of(value.setScale(places, RoundingMode.HALF_UP));
  }
}
