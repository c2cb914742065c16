package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;

/** The circular functions, in radians and in degrees, and the hyperbolic ones. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Trigonometry {
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  /** Above this, adding 1 to a square changes nothing. */
  private static final double LARGE = 0x1p28;

  private Trigonometry() {}

  @SqlFunction
  static double pi() {
    return Math.PI;
  }

  @SqlFunction
  static double degrees(double radians) {
    return FloatArithmetic.divide(radians, RADIANS_PER_DEGREE);
  }

  @SqlFunction
  static double radians(double degrees) {
    return FloatArithmetic.times(degrees, RADIANS_PER_DEGREE);
  }

  @SqlFunction
  static double sin(double angle) {
    return Math.sin(finite(angle));
  }

  @SqlFunction
  static double cos(double angle) {
    return Math.cos(finite(angle));
  }

  @SqlFunction
  static double tan(double angle) {
    return Math.tan(finite(angle));
  }

  @SqlFunction
  static double cot(double angle) {
    return 1 / tan(angle);
  }

  @SqlFunction
  static double asin(double value) {
    return Math.asin(withinOne(value));
  }

  @SqlFunction
  static double acos(double value) {
    return Math.acos(withinOne(value));
  }

  @SqlFunction
  static double atan(double value) {
    return Math.atan(value);
  }

  @SqlFunction
  static double atan2(double y, double x) {
    return Math.atan2(y, x);
  }

  // In degrees, results are scaled so that those at 30, 45, 60 and 90 degrees are exact.

  @SqlFunction
  static double sind(double angle) {
    double turn = Math.abs(finite(angle) % 360);
    double acute = acute(turn);
    double sine = acute <= 30 ? sineUpTo30(acute) : cosineUpTo60(90 - acute);
    return (Math.copySign(1, angle) < 0) != (turn > 180) ? -sine : sine;
  }

  @SqlFunction
  static double cosd(double angle) {
    double turn = Math.abs(finite(angle) % 360);
    double acute = acute(turn);
    double cosine = acute <= 60 ? cosineUpTo60(acute) : sineUpTo30(90 - acute);
    return turn > 90 && turn < 270 ? -cosine : cosine;
  }

  @SqlFunction
  static double tand(double angle) {
    return sind(angle) / cosd(angle) / (sind(45) / cosd(45)) + 0.0;
  }

  @SqlFunction
  static double cotd(double angle) {
    return cosd(angle) / sind(angle) / (cosd(45) / sind(45)) + 0.0;
  }

  @SqlFunction
  static double asind(double value) {
    double size = Math.abs(withinOne(value));
    return Math.copySign(
        size <= 0.5 ? Math.asin(size) / Math.asin(0.5) * 30 : 90 - acosd(size), value);
  }

  @SqlFunction
  static double acosd(double value) {
    return withinOne(value) > 0.5 || Double.isNaN(value)
        ? Math.acos(value) / Math.acos(0.5) * 60
        : 90 - asind(value);
  }

  @SqlFunction
  static double atand(double value) {
    return Math.atan(value) / Math.atan(1) * 45;
  }

  @SqlFunction
  static double atan2d(double y, double x) {
    return Math.atan2(y, x) / Math.atan(1) * 45;
  }

  @SqlFunction
  static double sinh(double value) {
    return Math.sinh(value);
  }

  @SqlFunction
  static double cosh(double value) {
    return Math.cosh(value);
  }

  @SqlFunction
  static double tanh(double value) {
    return Math.tanh(value);
  }

  @SqlFunction
  static double asinh(double value) {
    double size = Math.abs(value);
    double root = Math.sqrt(size * size + 1);
    double result = size > LARGE
        ? Math.log(size) + Math.log(2)
        : size > 2
            ? Math.log(2 * size + 1 / (root + size))
            : Math.log1p(size + size * size / (1 + root));
    return Math.copySign(result, value);
  }

  @SqlFunction
  static double acosh(double value) {
    if (value < 1) {
      throw outsideDomain(value);
    }
    if (value > 2) {
      return value > LARGE
          ? Math.log(value) + Math.log(2)
          : Math.log(2 * value - 1 / (value + Math.sqrt(value * value - 1)));
    }
    double excess = value - 1;
    return Math.log1p(excess + Math.sqrt(2 * excess + excess * excess));
  }

  @SqlFunction
  static double atanh(double value) {
    double size = Math.abs(withinOne(value));
    return Math.copySign(
        Math.log1p(size < 0.5 ? 2 * size + 2 * size * size / (1 - size) : 2 * size / (1 - size))
            / 2,
        value);
  }
  /** How far an angle of less than a turn is from the horizontal. */
  private static double acute(double turn) {
    double half = turn > 180 ? 360 - turn : turn;
    return half > 90 ? 180 - half : half;
  }

  private static double sineUpTo30(double angle) {
    return Math.sin(angle * RADIANS_PER_DEGREE) / Math.sin(30 * RADIANS_PER_DEGREE) / 2;
  }

  private static double cosineUpTo60(double angle) {
    return 1
        - (1 - Math.cos(angle * RADIANS_PER_DEGREE)) / (1 - Math.cos(60 * RADIANS_PER_DEGREE)) / 2;
  }

  private static double finite(double angle) {
    if (Double.isInfinite(angle)) {
      throw outsideDomain(angle);
    }
    return angle;
  }

  private static double withinOne(double value) {
    if (Math.abs(value) > 1) {
      throw outsideDomain(value);
    }
    return value;
  }

  private static BelfryException outsideDomain(double value) {
    return SqlError.NUMBER_OUT_OF_RANGE.because("the function is not defined for " + value);
  }
}
