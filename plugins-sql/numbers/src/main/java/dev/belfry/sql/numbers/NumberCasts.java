package dev.belfry.sql.numbers;

import static dev.belfry.sql.numbers.NumberErrors.outOfRange;
import static dev.belfry.sql.spi.SqlCast.Context.ASSIGNMENT;
import static dev.belfry.sql.spi.SqlCast.Context.IMPLICIT;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.type.Types.FLOAT8;
import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** A number becomes a wider one silently, and a narrower one when it is stored. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class NumberCasts {
  /** The digits that a float keeps when it becomes a numeric. */
  private static final MathContext FLOAT_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  private NumberCasts() {}

  @SqlCast(ASSIGNMENT)
  static short toInt2(int value) {
    return toInt2((long) value);
  }

  @SqlCast(ASSIGNMENT)
  static short toInt2(long value) {
    if (value != (short) value) {
      throw outOfRange(INT2);
    }
    return (short) value;
  }

  @SqlCast(ASSIGNMENT)
  static short toInt2(Numeric value) {
    return toInt2(rounded(value, INT2));
  }

  @SqlCast(ASSIGNMENT)
  static short toInt2(double value) {
    return toInt2(rounded(value, INT2));
  }

  @SqlCast(IMPLICIT)
  static int toInt4(short value) {
    return value;
  }

  @SqlCast(ASSIGNMENT)
  static int toInt4(long value) {
    if (value != (int) value) {
      throw outOfRange(INT4);
    }
    return (int) value;
  }

  @SqlCast(ASSIGNMENT)
  static int toInt4(Numeric value) {
    return toInt4(rounded(value, INT4));
  }

  @SqlCast(ASSIGNMENT)
  static int toInt4(double value) {
    return toInt4(rounded(value, INT4));
  }

  @SqlCast
  static int toInt4(boolean value) {
    return value ? 1 : 0;
  }

  @SqlCast
  static boolean toBoolean(int value) {
    return value != 0;
  }

  @SqlCast(IMPLICIT)
  static long toInt8(short value) {
    return value;
  }

  @SqlCast(IMPLICIT)
  static long toInt8(int value) {
    return value;
  }

  @SqlCast(ASSIGNMENT)
  static long toInt8(Numeric value) {
    return rounded(value, INT8);
  }

  @SqlCast(ASSIGNMENT)
  static long toInt8(double value) {
    return rounded(value, INT8);
  }

  @SqlCast(IMPLICIT)
  static Numeric toNumeric(short value) {
    return Numeric.of(value);
  }

  @SqlCast(IMPLICIT)
  static Numeric toNumeric(int value) {
    return Numeric.of(value);
  }

  @SqlCast(IMPLICIT)
  static Numeric toNumeric(long value) {
    return Numeric.of(value);
  }

  @SqlCast(ASSIGNMENT)
  static Numeric toNumeric(double value) {
    if (Double.isInfinite(value)) {
      return value > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }
    return Double.isNaN(value)
        ? Numeric.NAN
        : Numeric.of(new BigDecimal(value, FLOAT_DIGITS).stripTrailingZeros());
  }

  @SqlCast(IMPLICIT)
  static double toFloat(short value) {
    return value;
  }

  @SqlCast(IMPLICIT)
  static double toFloat(int value) {
    return value;
  }

  @SqlCast(IMPLICIT)
  static double toFloat(long value) {
    return (double) value;
  }

  @SqlCast(IMPLICIT)
  static double toFloat(Numeric value) {
    double converted = value.doubleValue();
    if (value.isFinite()
        && (Double.isInfinite(converted)
            || (converted == 0 && NumericArithmetic.roughly(value) != 0))) {
      throw outOfRange(FLOAT8);
    }
    return converted;
  }

  @SqlCast(ASSIGNMENT)
  static short realToInt2(float value) {
    return toInt2(value);
  }

  @SqlCast(ASSIGNMENT)
  static int realToInt4(float value) {
    return toInt4(value);
  }

  @SqlCast(ASSIGNMENT)
  static long realToInt8(float value) {
    return toInt8(value);
  }

  @SqlCast(IMPLICIT)
  static double realToFloat(float value) {
    return value;
  }

  @SqlCast(ASSIGNMENT)
  static Numeric realToNumeric(float value) {
    return Float.isFinite(value)
        ? Numeric.of(new BigDecimal(value, REAL_DIGITS).stripTrailingZeros())
        : toNumeric(value);
  }

  @SqlCast(IMPLICIT)
  static float toReal(short value) {
    return value;
  }

  @SqlCast(IMPLICIT)
  static float toReal(int value) {
    return (float) value;
  }

  @SqlCast(IMPLICIT)
  static float toReal(long value) {
    return (float) value;
  }

  @SqlCast(IMPLICIT)
  static float toReal(Numeric value) {
    return (Float) Types.FLOAT4.parse(value.toString(), TextContext.in(UTC));
  }

  @SqlCast(ASSIGNMENT)
  static float toReal(double value) {
    float narrow = (float) value;
    if ((Float.isInfinite(narrow) && Double.isFinite(value)) || (narrow == 0 && value != 0)) {
      throw outOfRange(Types.FLOAT4);
    }
    return narrow;
  }

  /** A half goes to the even neighbour. */
  private static long rounded(double value, SqlType target) {
    double whole = Math.rint(value);
    if (whole >= -0x1p63 && whole < 0x1p63) {
      return (long) whole;
    }
    throw outOfRange(target);
  }

  /** A half goes away from zero. */
  private static long rounded(Numeric value, SqlType target) {
    if (!value.isFinite()) {
      throw SqlError.NOT_SUPPORTED.because(value + " cannot become a " + target);
    }
    try {
      return value.toBigDecimal().setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException overflow) {
      throw outOfRange(target);
    }
  }
}
