package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberCasts.toReal;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.SqlComparison;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;

/** Arithmetic on reals. A double has over twice their digits, so rounding twice changes nothing. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class RealArithmetic {
  private RealArithmetic() {}

  @SqlOperator("+")
  static float plus(float left, float right) {
    return toReal(FloatArithmetic.plus(left, right));
  }

  @SqlOperator("-")
  static float minus(float left, float right) {
    return toReal(FloatArithmetic.minus(left, right));
  }

  @SqlOperator("*")
  static float times(float left, float right) {
    return toReal(FloatArithmetic.times(left, right));
  }

  @SqlOperator("/")
  static float divide(float left, float right) {
    return toReal(FloatArithmetic.divide(left, right));
  }

  @SqlOperator("-")
  static float negate(float value) {
    return -value;
  }

  @SqlOperator("+")
  static float same(float value) {
    return value;
  }

  @SqlFunction
  @SqlOperator("@")
  static float abs(float value) {
    return Math.abs(value);
  }

  // With these, a real beside any other number is computed in double precision.

  @SqlOperator("+")
  static double plus(float left, double right) {
    return FloatArithmetic.plus(left, right);
  }

  @SqlOperator("+")
  static double plus(double left, float right) {
    return FloatArithmetic.plus(left, right);
  }

  @SqlOperator("-")
  static double minus(float left, double right) {
    return FloatArithmetic.minus(left, right);
  }

  @SqlOperator("-")
  static double minus(double left, float right) {
    return FloatArithmetic.minus(left, right);
  }

  @SqlOperator("*")
  static double times(float left, double right) {
    return FloatArithmetic.times(left, right);
  }

  @SqlOperator("*")
  static double times(double left, float right) {
    return FloatArithmetic.times(left, right);
  }

  @SqlOperator("/")
  static double divide(float left, double right) {
    return FloatArithmetic.divide(left, right);
  }

  @SqlOperator("/")
  static double divide(double left, float right) {
    return FloatArithmetic.divide(left, right);
  }

  @SqlComparison
  static int compare(float left, double right) {
    return Double.compare(left + 0.0, right + 0.0);
  }
}
