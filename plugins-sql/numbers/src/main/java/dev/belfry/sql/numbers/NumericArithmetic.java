package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberErrors.divisionByZero;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on numerics. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class NumericArithmetic {
  private static final Numeric ZERO = Numeric.of(0);

  private NumericArithmetic() {}

  @SqlOperator("+")
  static Numeric plus(Numeric left, Numeric right) {
    return left.isFinite() && right.isFinite()
        ? left.plus(right)
        : NumberCasts.toNumeric(roughly(left) + roughly(right));
  }

  @SqlOperator("-")
  static Numeric minus(Numeric left, Numeric right) {
    return left.isFinite() && right.isFinite()
        ? left.minus(right)
        : NumberCasts.toNumeric(roughly(left) - roughly(right));
  }

  @SqlOperator("*")
  static Numeric times(Numeric left, Numeric right) {
    return left.isFinite() && right.isFinite()
        ? left.times(right)
        : NumberCasts.toNumeric(roughly(left) * roughly(right));
  }

  @SqlOperator("/")
  static Numeric divide(Numeric left, Numeric right) {
    checkDivisor(left, right);
    return left.isFinite() && right.isFinite()
        ? left.dividedBy(right)
        : NumberCasts.toNumeric(roughly(left) / roughly(right));
  }

  @SqlFunction("mod")
  @SqlOperator("%")
  static Numeric remainder(Numeric left, Numeric right) {
    checkDivisor(left, right);
    if (!left.isFinite() || !right.isFinite()) {
      return left.isFinite() && !right.isNaN() ? left : Numeric.NAN;
    }
    BigDecimal a = left.toBigDecimal();
    BigDecimal b = right.toBigDecimal();
    return Numeric.of(a.subtract(a.divide(b, 0, RoundingMode.DOWN).multiply(b)));
  }

  @SqlOperator("-")
  static Numeric negate(Numeric value) {
    return minus(ZERO, value);
  }

  @SqlOperator("+")
  static Numeric same(Numeric value) {
    return value;
  }

  @SqlFunction
  @SqlOperator("@")
  static Numeric abs(Numeric value) {
    return roughly(value) < 0 ? negate(value) : value;
  }

  /**
   * Beside an infinity or NaN only a finite value's sign matters, and floats have the same rules.
   */
  static double roughly(Numeric value) {
    return value.isFinite() ? value.toBigDecimal().signum() : value.doubleValue();
  }

  static void checkDivisor(Numeric left, Numeric right) {
    if (!left.isNaN() && roughly(right) == 0) {
      throw divisionByZero();
    }
  }
}
