package dev.belfry.sql.numbers;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;

/** The ways in which arithmetic fails. */
final class NumberErrors {
  private NumberErrors() {}

  static BelfryException divisionByZero() {
    return SqlError.DIVISION_BY_ZERO.because("division by zero");
  }

  static BelfryException outOfRange(SqlType type) {
    return SqlError.NUMBER_OUT_OF_RANGE.because("the result is out of range for type " + type);
  }

  static BelfryException negativeRoot() {
    return SqlError.BAD_POWER.because("a negative number has no square root");
  }

  static void checkLogarithm(double value) {
    if (value <= 0) {
      throw SqlError.BAD_LOGARITHM.because("only a positive number has a logarithm");
    }
  }

  static void checkPower(double base, double exponent, boolean isFraction) {
    if (base == 0 && exponent < 0) {
      throw SqlError.BAD_POWER.because("zero has no negative power");
    }
    if (base < 0 && isFraction) {
      throw SqlError.BAD_POWER.because("a negative number has only whole powers");
    }
  }
}
