package dev.belfry.sql.time;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.EnumSet;
import java.util.Map;

/**
 * What {@code extract} takes from a value, or {@code date_trunc} cuts it to. The sizes come first.
 */
enum TimeField {
  MICROSECOND,
  MILLISECOND,
  SECOND,
  MINUTE,
  HOUR,
  DAY,
  WEEK,
  MONTH,
  QUARTER,
  YEAR,
  DECADE,
  CENTURY,
  MILLENNIUM,
  TIMEZONE,
  TIMEZONE_HOUR,
  TIMEZONE_MINUTE,
  DOW,
  ISODOW,
  DOY,
  ISOYEAR,
  JULIAN,
  EPOCH;

  private static final Map<String, TimeField> BY_NAME =
      Maps.uniqueIndex(EnumSet.allOf(TimeField.class), field -> Ascii.toLowerCase(field.name()));

  static TimeField named(String name, SqlType type) {
    String word = Ascii.toLowerCase(name);
    TimeField field = BY_NAME.get(word);
    return field != null
        ? field
        : switch (word) {
          case "qtr" -> QUARTER;
          case "timezone_h" -> TIMEZONE_HOUR;
          case "timezone_m" -> TIMEZONE_MINUTE;
          case "j", "jd" -> JULIAN;
          case "mm" -> MINUTE;
          default ->
            IntervalUnit.named(word)
                .map(unit -> valueOf(unit.name()))
                .orElseThrow(() -> unknown(name, type));
        };
  }

  static BelfryException unknown(String name, SqlType type) {
    return SqlError.BAD_PARAMETER.because(quote(name) + " is no unit of type " + type);
  }

  boolean isOfClock() {
    return compareTo(HOUR) <= 0;
  }

  boolean isOfZone() {
    return this == TIMEZONE || this == TIMEZONE_HOUR || this == TIMEZONE_MINUTE;
  }
  /** Whether it only grows with a timestamp, and so is infinite for an infinite one. */
  boolean isMonotonic() {
    return (compareTo(YEAR) >= 0 && compareTo(MILLENNIUM) <= 0) || compareTo(ISOYEAR) >= 0;
  }

  BelfryException unsupportedFor(SqlType type) {
    return SqlError.NOT_SUPPORTED.because("type " + type + " has no " + Ascii.toLowerCase(name()));
  }
}
