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
}
