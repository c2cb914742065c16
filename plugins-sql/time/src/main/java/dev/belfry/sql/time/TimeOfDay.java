package dev.belfry.sql.time;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;

/** A value of type {@code time}: from midnight up to and with 24:00, which Java's class lacks. */
record TimeOfDay(long micros) {
  static TimeOfDay of(LocalDateTime time) {
    return new TimeOfDay(time.getLong(ChronoField.MICRO_OF_DAY));
  }
  /** Goes round the clock. */
  TimeOfDay plus(long more) {
    return new TimeOfDay(
        Math.floorMod(micros + more % Interval.MICROS_PER_DAY, Interval.MICROS_PER_DAY));
  }

  LocalDateTime on(LocalDate day) {
    return day.atStartOfDay().plusNanos(micros * 1000);
  }
}
