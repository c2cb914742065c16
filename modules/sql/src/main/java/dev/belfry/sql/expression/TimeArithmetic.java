package dev.belfry.sql.expression;

import static java.time.ZoneOffset.UTC;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.Interval;
import dev.belfry.sql.type.SqlType;
import dev.belfry.sql.type.Times;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleUnaryOperator;

/** Sums and differences of dates, times and intervals. */
final class TimeArithmetic {
  static final long MICROS_PER_DAY = 86_400_000_000L;
  static final int DAYS_PER_MONTH = 30;

  private static final double SECONDS_PER_DAY = 86_400;

  private TimeArithmetic() {}

  static Object plusDays(LocalDate day, long days) {
    return Times.infinitySign(day) != 0
        ? day
        : Times.convert(day.plusDays(days), SqlType.DATE, UTC);
  }

  /**
   * Months and days move the calendar, in {@code zone} for an instant; the rest is elapsed time.
   */
  static Object plus(Object start, Interval span, int sign, ZoneId zone) {
    try {
      if (start instanceof Interval first) {
        return new Interval(
            Math.addExact(first.months(), Math.multiplyExact(span.months(), sign)),
            Math.addExact(first.days(), Math.multiplyExact(span.days(), sign)),
            Math.addExact(first.micros(), Math.multiplyExact(span.micros(), sign)));
      }
      if (Times.infinitySign(start) != 0) {
        return start;
      }
      SqlType type = start instanceof Instant ? SqlType.TIMESTAMPTZ : SqlType.TIMESTAMP;
      Object moved = start;
      // Each step ends on a real time, which matters where the first ends in a change of clocks.
      if (span.months() != 0) {
        moved =
            Times.convert(local(moved, zone).plusMonths((long) sign * span.months()), type, zone);
      }
      if (span.days() != 0) {
        moved = Times.convert(local(moved, zone).plusDays((long) sign * span.days()), type, zone);
      }
      return Times.convert(
          ((Temporal) moved).plus(Math.multiplyExact(span.micros(), sign), ChronoUnit.MICROS),
          type,
          zone);
    } catch (ArithmeticException | DateTimeException e) {
      throw outOfRange();
    }
  }

  /** Days between dates, and an interval between times. */
  static Object minus(Object later, Object earlier) {
    if (Times.infinitySign(later) != 0 || Times.infinitySign(earlier) != 0) {
      throw outOfRange();
    }
    if (later instanceof LocalDate day) {
      return (int) (day.toEpochDay() - ((LocalDate) earlier).toEpochDay());
    }
    long micros =
        TimeUnit.MICROSECONDS.convert(Duration.between((Temporal) earlier, (Temporal) later));
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      throw outOfRange();
    }
    return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
  }

  /**
   * Applies a product or quotient to each part. A fraction of a month becomes days, and one of a
   * day becomes time, each rounded to six places so that a third of three months is one.
   */
  static Interval scale(Interval span, DoubleUnaryOperator scaling) {
    double months = scaling.applyAsDouble(span.months());
    double days = scaling.applyAsDouble(span.days());
    double spareDays = toSixPlaces(months % 1 * DAYS_PER_MONTH);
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

  private static LocalDateTime local(Object time, ZoneId zone) {
    return (LocalDateTime) Times.convert(time, SqlType.TIMESTAMP, zone);
  }

  private static BelfryException outOfRange() {
    return Failure.DATETIME_OUT_OF_RANGE.because("the resulting time is out of range");
  }
}
