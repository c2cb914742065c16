package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.time.TimeArithmetic.outOfRange;

import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.function.DoubleUnaryOperator;

/** The operators and functions whose operands are intervals. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class IntervalArithmetic {
  private static final double SECONDS_PER_DAY = 86_400;

  private IntervalArithmetic() {}

  @SqlOperator("+")
  static Interval plus(Interval left, Interval right) {
    return combine(left, right, 1);
  }

  @SqlOperator("-")
  static Interval minus(Interval left, Interval right) {
    return combine(left, right, -1);
  }

  @SqlOperator("-")
  static Interval negate(Interval span) {
    return minus(Interval.ZERO, span);
  }

  @SqlOperator("*")
  static Interval times(Interval span, double factor) {
    if (span.infinitySign() != 0 || Double.isInfinite(factor)) {
      return infinity(span.signum() * factor);
    }
    return scale(span, part -> part * factor);
  }

  @SqlOperator("*")
  static Interval times(double factor, Interval span) {
    return times(span, factor);
  }

  @SqlOperator("/")
  static Interval divide(Interval span, double divisor) {
    if (divisor == 0) {
      throw SqlError.DIVISION_BY_ZERO.because("division by zero");
    }
    if (span.infinitySign() != 0) {
      return infinity(span.signum() / divisor);
    }
    return scale(span, part -> part / divisor);
  }

  @SqlFunction
  static Interval justifyHours(Interval span) {
    return justify(span, true, false);
  }

  @SqlFunction
  static Interval justifyDays(Interval span) {
    return justify(span, false, true);
  }

  @SqlFunction
  static Interval justifyInterval(Interval span) {
    return justify(span, true, true);
  }
  /** The sign of the sum of two infinities, each of which may be 0 for a finite value. */
  static int sumOfInfinities(int first, int second) {
    if (first * second < 0) {
      throw outOfRange();
    }
    return Integer.signum(first + second);
  }

  private static Interval combine(Interval left, Interval right, int sign) {
    int infinity = sumOfInfinities(left.infinitySign(), sign * right.infinitySign());
    if (infinity != 0) {
      return Interval.infinity(infinity);
    }
    try {
      return Interval.finite(
          left.months() + (long) sign * right.months(),
          left.days() + (long) sign * right.days(),
          sign > 0
              ? Math.addExact(left.micros(), right.micros())
              : Math.subtractExact(left.micros(), right.micros()));
    } catch (ArithmeticException overflow) {
      throw outOfRange();
    }
  }

  private static Interval infinity(double sign) {
    if (sign == 0 || Double.isNaN(sign)) {
      throw outOfRange();
    }
    return Interval.infinity(sign > 0 ? 1 : -1);
  }
  /** Carries whole days and months upwards, and then borrows so that the parts have one sign. */
  private static Interval justify(Interval span, boolean hoursToDays, boolean daysToMonths) {
    if (span.infinitySign() != 0) {
      return span;
    }
    long months = span.months();
    long days = span.days();
    long micros = span.micros();
    if (hoursToDays) {
      days += micros / Interval.MICROS_PER_DAY;
      micros %= Interval.MICROS_PER_DAY;
    }
    if (daysToMonths) {
      months += days / Interval.DAYS_PER_MONTH;
      days %= Interval.DAYS_PER_MONTH;
      int below = Long.signum(days == 0 && hoursToDays ? micros : days);
      if (below * months < 0) {
        months += below;
        days -= (long) below * Interval.DAYS_PER_MONTH;
      }
    }
    int below = Long.signum(micros);
    if (hoursToDays && below * days < 0) {
      days += below;
      micros -= below * Interval.MICROS_PER_DAY;
    }
    return Interval.finite(months, days, micros);
  }

  /**
   * A fraction of a month becomes days, and one of a day becomes time, each rounded to six places
   * so that a third of three months is one.
   */
  private static Interval scale(Interval span, DoubleUnaryOperator scaling) {
    double months = scaling.applyAsDouble(span.months());
    double days = scaling.applyAsDouble(span.days());
    double spareDays = toSixPlaces(months % 1 * Interval.DAYS_PER_MONTH);
    double spareSeconds = toSixPlaces((days % 1 + spareDays - (int) spareDays) * SECONDS_PER_DAY);
    int carried = (int) (spareSeconds / SECONDS_PER_DAY);
    long allDays = (long) days + (int) spareDays + carried;
    double micros = Math.rint(scaling.applyAsDouble((double) span.micros())
        + (spareSeconds - carried * SECONDS_PER_DAY) * 1e6);
    if (Math.abs(months) < 0x1p62
        && Math.abs(days) < 0x1p62
        && micros >= -0x1p63
        && micros < 0x1p63) {
      return Interval.finite((long) months, allDays, (long) micros);
    }
    throw outOfRange();
  }

  private static double toSixPlaces(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }
}
