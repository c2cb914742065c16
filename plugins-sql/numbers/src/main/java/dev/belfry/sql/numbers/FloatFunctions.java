package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberErrors.outOfRange;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Types;

/** Rounding, powers and logarithms in double precision. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class FloatFunctions {
  private FloatFunctions() {}

  @SqlFunction
  static double round(double value) {
    return Math.rint(value);
  }

  @SqlFunction({"ceil", "ceiling"})
  static double ceil(double value) {
    return Math.ceil(value);
  }

  @SqlFunction
  static double floor(double value) {
    return Math.floor(value);
  }

  @SqlFunction
  static double trunc(double value) {
    return value < 0 ? Math.ceil(value) : Math.floor(value);
  }

  @SqlFunction
  static double sign(double value) {
    return value > 0 ? 1 : value < 0 ? -1 : 0;
  }

  @SqlFunction
  @SqlOperator("|/")
  static double sqrt(double value) {
    if (value < 0) {
      throw NumberErrors.negativeRoot();
    }
    return Math.sqrt(value);
  }

  @SqlFunction
  @SqlOperator("||/")
  static double cbrt(double value) {
    return Math.cbrt(value);
  }

  @SqlFunction({"power", "pow"})
  @SqlOperator("^")
  static double power(double base, double exponent) {
    if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
      return 1;
    }
    NumberErrors.checkPower(base, exponent, Math.floor(exponent) < exponent);
    double result = Math.pow(base, exponent);
    return base != 0 && Double.isFinite(base) && Double.isFinite(exponent)
        ? inRange(result)
        : result;
  }

  @SqlFunction
  static double exp(double value) {
    return Double.isFinite(value) ? inRange(Math.exp(value)) : Math.exp(value);
  }

  @SqlFunction
  static double ln(double value) {
    NumberErrors.checkLogarithm(value);
    return Math.log(value);
  }

  @SqlFunction({"log", "log10"})
  static double log(double value) {
    NumberErrors.checkLogarithm(value);
    return Math.log10(value);
  }
  /** A result that cannot be zero or infinite, unless it is beyond the type. */
  static double inRange(double result) {
    if (result == 0 || Double.isInfinite(result)) {
      throw outOfRange(Types.FLOAT8);
    }
    return result;
  }
}
