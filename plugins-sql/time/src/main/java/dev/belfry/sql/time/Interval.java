package dev.belfry.sql.time;

/** A span of time. Its parts stay apart because neither a month nor a day has a fixed length. */
record Interval(int months, int days, long micros) {
  static final int DAYS_PER_MONTH = 30;
  static final long MICROS_PER_DAY = 86_400_000_000L;
  static final Interval ZERO = new Interval(0, 0, 0);
}
