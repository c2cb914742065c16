package dev.belfry.sql.time;

/**
 * A span of time. Its parts stay apart because neither a month nor a day has a fixed length. With
 * all of them at their greatest or least it is infinite.
 */
record Interval(int months, int days, long micros) {
  static final int DAYS_PER_MONTH = 30;
  static final long MICROS_PER_SECOND = 1_000_000;
  static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;
  static final Interval ZERO = new Interval(0, 0, 0);

  private static final Interval INFINITY =
      new Interval(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
  private static final Interval NEGATIVE_INFINITY =
      new Interval(Integer.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE);

  static Interval infinity(int sign) {
    return sign > 0 ? INFINITY : NEGATIVE_INFINITY;
  }
  /** Fails if a part is out of range, or if they would be taken for an infinity. */
  static Interval finite(long months, long days, long micros) {
    Interval span = new Interval((int) months, (int) days, micros);
    if (span.months != months || span.days != days || span.infinitySign() != 0) {
      throw TimeArithmetic.outOfRange();
    }
    return span;
  }

  int infinitySign() {
    return equals(INFINITY) ? 1 : equals(NEGATIVE_INFINITY) ? -1 : 0;
  }
  /** As if a month had 30 days, rounded down. */
  long wholeDays() {
    return (long) months * DAYS_PER_MONTH + days + Math.floorDiv(micros, MICROS_PER_DAY);
  }

  long microsOfLastDay() {
    return Math.floorMod(micros, MICROS_PER_DAY);
  }

  int signum() {
    return Long.signum(wholeDays() != 0 ? wholeDays() : microsOfLastDay());
  }
}
