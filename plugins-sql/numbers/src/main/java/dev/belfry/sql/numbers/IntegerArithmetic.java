package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberCasts.toInt2;
import static dev.belfry.sql.numbers.NumberCasts.toInt4;
import static dev.belfry.sql.numbers.NumberErrors.divisionByZero;
import static dev.belfry.sql.numbers.NumberErrors.outOfRange;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.type.Types.INT8;

import dev.belfry.sql.spi.SqlComparison;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;

/** Arithmetic on integers. The smaller types compute in longs, where they cannot overflow. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class IntegerArithmetic {
  private IntegerArithmetic() {}

  @SqlOperator("+")
  static short plus(short left, short right) {
    return toInt2((long) left + right);
  }

  @SqlOperator("+")
  static int plus(int left, int right) {
    return toInt4((long) left + right);
  }

  @SqlOperator("+")
  static long plus(long left, long right) {
    try {
      return Math.addExact(left, right);
    } catch (ArithmeticException overflow) {
      throw outOfRange(INT8);
    }
  }

  @SqlOperator("-")
  static short minus(short left, short right) {
    return toInt2((long) left - right);
  }

  @SqlOperator("-")
  static int minus(int left, int right) {
    return toInt4((long) left - right);
  }

  @SqlOperator("-")
  static long minus(long left, long right) {
    try {
      return Math.subtractExact(left, right);
    } catch (ArithmeticException overflow) {
      throw outOfRange(INT8);
    }
  }

  @SqlOperator("*")
  static short times(short left, short right) {
    return toInt2((long) left * right);
  }

  @SqlOperator("*")
  static int times(int left, int right) {
    return toInt4((long) left * right);
  }

  @SqlOperator("*")
  static long times(long left, long right) {
    try {
      return Math.multiplyExact(left, right);
    } catch (ArithmeticException overflow) {
      throw outOfRange(INT8);
    }
  }

  @SqlOperator("/")
  static short divide(short left, short right) {
    return toInt2(left / divisor(right));
  }

  @SqlOperator("/")
  static int divide(int left, int right) {
    return toInt4(left / divisor(right));
  }

  @SqlOperator("/")
  static long divide(long left, long right) {
    return right == -1 ? negate(left) : left / divisor(right);
  }

  @SqlFunction("mod")
  @SqlOperator("%")
  static short remainder(short left, short right) {
    return toInt2(left % divisor(right));
  }

  @SqlFunction("mod")
  @SqlOperator("%")
  static int remainder(int left, int right) {
    return toInt4(left % divisor(right));
  }

  @SqlFunction("mod")
  @SqlOperator("%")
  static long remainder(long left, long right) {
    return left % divisor(right);
  }

  @SqlOperator("-")
  static short negate(short value) {
    return toInt2(-(long) value);
  }

  @SqlOperator("-")
  static int negate(int value) {
    return toInt4(-(long) value);
  }

  @SqlOperator("-")
  static long negate(long value) {
    return minus(0, value);
  }

  @SqlOperator("+")
  static short same(short value) {
    return value;
  }

  @SqlOperator("+")
  static int same(int value) {
    return value;
  }

  @SqlOperator("+")
  static long same(long value) {
    return value;
  }

  @SqlFunction
  @SqlOperator("@")
  static short abs(short value) {
    return value < 0 ? negate(value) : value;
  }

  @SqlFunction
  @SqlOperator("@")
  static int abs(int value) {
    return value < 0 ? negate(value) : value;
  }

  @SqlFunction
  @SqlOperator("@")
  static long abs(long value) {
    return value < 0 ? negate(value) : value;
  }

  @SqlComparison
  static int compare(short left, int right) {
    return Long.compare(left, right);
  }

  @SqlComparison
  static int compare(short left, long right) {
    return Long.compare(left, right);
  }

  @SqlComparison
  static int compare(int left, long right) {
    return Long.compare(left, right);
  }

  private static long divisor(long value) {
    if (value == 0) {
      throw divisionByZero();
    }
    return value;
  }
}
