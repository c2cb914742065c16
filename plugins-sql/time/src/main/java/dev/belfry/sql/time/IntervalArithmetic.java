package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.time.TimeArithmetic.outOfRange;

import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.function.DoubleUnaryOperator;

/** The operators and aggregates whose operands are intervals. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class IntervalArithmetic {
  private static final double SECONDS_PER_DAY = 86_400;

  private IntervalArithmetic() {}

  @SqlOperator("+")
  static Interval plus(Interval left, Interval right) {
    try {
      return new Interval(
          Math.addExact(left.months(), right.months()),
          Math.addExact(left.days(), right.days()),
          Math.addExact(left.micros(), right.micros()));
    } catch (ArithmeticException overflow) {
      throw outOfRange();
    }
  }

  @SqlOperator("-")
  static Interval minus(Interval left, Interval right) {
    try {
      return new Interval(
          Math.subtractExact(left.months(), right.months()),
          Math.subtractExact(left.days(), right.days()),
          Math.subtractExact(left.micros(), right.micros()));
    } catch (ArithmeticException overflow) {
      throw outOfRange();
    }
  }

  @SqlOperator("-")
  static Interval negate(Interval span) {
    return minus(Interval.ZERO, span);
  }

  @SqlOperator("*")
  static Interval times(Interval span, double factor) {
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
    return scale(span, part -> part / divisor);
  }

  @SqlAggregate(forEach = "interval")
  static Extreme min(SqlType type) {
    return Extreme.smallest(type);
  }

  @SqlAggregate(forEach = "interval")
  static Extreme max(SqlType type) {
    return Extreme.largest(type);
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
    if (Math.abs(months) < 0x1p31 && allDays == (int) allDays && Math.abs(micros) < 0x1p63) {
      return new Interval((int) months, (int) allDays, (long) micros);
    }
    throw outOfRange();
  }

  private static double toSixPlaces(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }
}
