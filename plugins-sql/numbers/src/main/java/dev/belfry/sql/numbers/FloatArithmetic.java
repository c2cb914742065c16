package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberErrors.divisionByZero;
import static dev.belfry.sql.numbers.NumberErrors.outOfRange;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.type.Types.FLOAT8;

import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;

/** Arithmetic on floats, where finite operands never give an infinity or vanish in silence. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class FloatArithmetic {
  private FloatArithmetic() {}

  @SqlOperator("+")
  static double plus(double left, double right) {
    return checked(left + right, left, right, false);
  }

  @SqlOperator("-")
  static double minus(double left, double right) {
    return checked(left - right, left, right, false);
  }

  @SqlOperator("*")
  static double times(double left, double right) {
    return checked(left * right, left, right, true);
  }

  @SqlOperator("/")
  static double divide(double left, double right) {
    if (right == 0 && !Double.isNaN(left)) {
      throw divisionByZero();
    }
    return checked(left / right, left, right, true);
  }

  @SqlOperator("-")
  static double negate(double value) {
    return -value;
  }

  @SqlOperator("+")
  static double same(double value) {
    return value;
  }

  @SqlFunction
  @SqlOperator("@")
  static double abs(double value) {
    return Math.abs(value);
  }

  private static double checked(double result, double left, double right, boolean scales) {
    boolean underflow = scales && result == 0 && left != 0 && right != 0;
    if ((underflow || Double.isInfinite(result))
        && Double.isFinite(left)
        && Double.isFinite(right)) {
      throw outOfRange(FLOAT8);
    }
    return result;
  }
}
