package dev.belfry.sql.time;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.negateExact;
import static java.lang.Math.toIntExact;

import dev.belfry.sql.spi.error.SqlError;

/**
 * Adds up the quantities of an interval's text. A fraction of a year becomes whole months, one of a
 * month becomes days, and one of a day becomes time. Overflow is an {@link ArithmeticException}.
 */
final class IntervalSum {
  private int years;
  private int months;
  private int days;
  private long micros;

  /** Adds {@code whole + fraction} of a unit; the two have one sign. */
  void add(long whole, double fraction, IntervalUnit unit) {
    if (unit.months > 1) {
      years = addExact(years, multiplyExact(toIntExact(whole), unit.months / 12));
      months = addExact(months, (int) Math.rint(fraction * (unit.months / 12.0) * 12));
    } else if (unit.months == 1) {
      months = addExact(months, toIntExact(whole));
      addDays(fraction * Interval.DAYS_PER_MONTH);
    } else if (unit.days > 0) {
      days = addExact(days, multiplyExact(toIntExact(whole), unit.days));
      addDays(fraction * unit.days);
    } else {
      micros = addExact(micros, multiplyExact(whole, unit.micros));
      addMicros(fraction * (double) unit.micros);
    }
  }

  boolean hasTime() {
    return micros != 0;
  }

  void negate() {
    years = negateExact(years);
    months = negateExact(months);
    days = negateExact(days);
    micros = negateExact(micros);
  }

  Interval total() {
    long allMonths = 12L * years + months;
    if (allMonths != (int) allMonths) {
      throw SqlError.DATETIME_OUT_OF_RANGE.because(
          "an interval of " + allMonths + " months is out of range");
    }
    return new Interval((int) allMonths, days, micros);
  }

  private void addDays(double count) {
    int whole = (int) count;
    days = addExact(days, whole);
    addMicros((count - whole) * (double) Interval.MICROS_PER_DAY);
  }

  /** A half is rounded towards zero. */
  private void addMicros(double count) {
    micros = addExact(micros, (long) Math.copySign(Math.ceil(Math.abs(count) - 0.5), count));
  }
}
