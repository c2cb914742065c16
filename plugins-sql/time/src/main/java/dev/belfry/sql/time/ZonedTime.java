package dev.belfry.sql.time;

/**
 * A value of type {@code timetz}.
 *
 * @param offset in seconds east of Greenwich
 */
record ZonedTime(TimeOfDay time, int offset) {
  long utcMicros() {
    return time.micros() - offset * Interval.MICROS_PER_SECOND;
  }

  ZonedTime at(int otherOffset) {
    return new ZonedTime(
        time.plus((otherOffset - offset) * Interval.MICROS_PER_SECOND), otherOffset);
  }
}
