package dev.belfry.sql.time;

import dev.belfry.sql.spi.error.SqlError;

/**
 * A value of type {@code timetz}.
 *
 * @param offset in seconds east of Greenwich
 */
record ZonedTime(TimeOfDay time, int offset) {
  private static final int OFFSET_LIMIT_SECONDS = 16 * 3600;

  /** No text has a greater offset, so such a value could not be read back. */
  ZonedTime {
    if (offset <= -OFFSET_LIMIT_SECONDS || offset >= OFFSET_LIMIT_SECONDS) {
      throw SqlError.BAD_ZONE_OFFSET.because("the offset of a timetz is under 16 hours");
    }
  }

  long utcMicros() {
    return time.micros() - offset * Interval.MICROS_PER_SECOND;
  }

  ZonedTime at(int otherOffset) {
    return new ZonedTime(
        time.plus((otherOffset - offset) * Interval.MICROS_PER_SECOND), otherOffset);
  }
}
