package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumericArithmetic.roughly;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.base.CharMatcher;
import com.google.common.math.BigIntegerMath;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The rounding, scale and divisors of numerics. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class NumericFunctions {
  /** The factorial of any greater number has more digits than a numeric. */
  private static final int MAX_FACTORIAL = 32_177;

  private NumericFunctions() {}

  @SqlFunction
  static Numeric round(Numeric value) {
    return round(value, 0);
  }

  @SqlFunction
  static Numeric round(Numeric value, int places) {
    return toPlaces(value, places, RoundingMode.HALF_UP);
  }

  @SqlFunction
  static Numeric trunc(Numeric value) {
    return trunc(value, 0);
  }

  @SqlFunction
  static Numeric trunc(Numeric value, int places) {
    return toPlaces(value, places, RoundingMode.DOWN);
  }

  @SqlFunction({"ceil", "ceiling"})
  static Numeric ceil(Numeric value) {
    return toPlaces(value, 0, RoundingMode.CEILING);
  }

  @SqlFunction
  static Numeric floor(Numeric value) {
    return toPlaces(value, 0, RoundingMode.FLOOR);
  }

  @SqlFunction
  static Numeric sign(Numeric value) {
    return value.isNaN() ? value : Numeric.of((long) Math.signum(roughly(value)));
  }

  @SqlFunction
  static @Nullable Integer scale(Numeric value) {
    return value.isFinite() ? value.toBigDecimal().scale() : null;
  }

  @SqlFunction
  static @Nullable Integer minScale(Numeric value) {
    if (!value.isFinite()) {
      return null;
    }
    String digits = value.toString();
    int zeros = digits.length() - CharMatcher.is('0').trimTrailingFrom(digits).length();
    return Math.max(0, value.toBigDecimal().scale() - zeros);
  }

  @SqlFunction
  static Numeric trimScale(Numeric value) {
    Integer least = minScale(value);
    return least == null ? value : trunc(value, least);
  }

  @SqlFunction
  static Numeric div(Numeric dividend, Numeric divisor) {
    NumericArithmetic.checkDivisor(dividend, divisor);
    return dividend.isFinite() && divisor.isFinite()
        ? Numeric.of(dividend.toBigDecimal().divide(divisor.toBigDecimal(), 0, RoundingMode.DOWN))
        : NumericArithmetic.divide(dividend, divisor);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE)
  static Numeric gcd(Numeric first, Numeric second) {
    return atCommonScale(first, second, BigInteger::gcd);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE)
  static Numeric lcm(Numeric first, Numeric second) {
    return atCommonScale(first, second, IntegerFunctions::lcm);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE)
  static Numeric factorial(long n) {
    if (n < 0 || n > MAX_FACTORIAL) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(
          "factorial takes 0 to " + MAX_FACTORIAL + ", not " + n);
    }
    return Numeric.of(new BigDecimal(BigIntegerMath.factorial((int) n)));
  }

  private static Numeric atCommonScale(
      Numeric first, Numeric second, BinaryOperator<BigInteger> operation) {
    if (!first.isFinite() || !second.isFinite()) {
      return Numeric.NAN;
    }
    int scale = Math.max(first.toBigDecimal().scale(), second.toBigDecimal().scale());
    return Numeric.of(new BigDecimal(
        operation.apply(
            first.toBigDecimal().setScale(scale).unscaledValue(),
            second.toBigDecimal().setScale(scale).unscaledValue()),
        scale));
  }

  private static Numeric toPlaces(Numeric value, int places, RoundingMode mode) {
    int scale = Math.max(-Numeric.MAX_INTEGER_DIGITS - 1, Math.min(places, Numeric.MAX_SCALE));
    return value.isFinite() ? Numeric.of(value.toBigDecimal().setScale(scale, mode)) : value;
  }
}
