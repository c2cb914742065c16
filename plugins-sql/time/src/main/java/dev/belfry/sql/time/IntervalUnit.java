package dev.belfry.sql.time;

import com.google.common.collect.ImmutableSet;
import java.util.Arrays;
import java.util.Optional;

/** A unit in an interval's text. Each is a whole number of months, of days or of microseconds. */
enum IntervalUnit {
  MILLENNIUM(12_000, 0, 0, "mil mils millennia millennium"),
  CENTURY(1200, 0, 0, "c cent century centuries"),
  DECADE(120, 0, 0, "dec decs decade decades"),
  YEAR(12, 0, 0, "y yr yrs year years"),
  MONTH(1, 0, 0, "mon mons month months"),
  WEEK(0, 7, 0, "w week weeks"),
  DAY(0, 1, 0, "d day days"),
  HOUR(0, 0, 3_600_000_000L, "h hr hrs hour hours"),
  MINUTE(0, 0, 60_000_000, "m min mins minute minutes"),
  SECOND(0, 0, 1_000_000, "s sec secs second seconds"),
  MILLISECOND(0, 0, 1000, "ms msec msecs msecond mseconds millisecon"),
  MICROSECOND(0, 0, 1, "us usec usecs usecond useconds microsecon");

  /** Only so many letters of a unit count, which is how {@code millenniums} is known. */
  private static final int SIGNIFICANT_LETTERS = 10;

  final int months;
  final int days;
  final long micros;
  private final ImmutableSet<String> spellings;

  IntervalUnit(int months, int days, long micros, String spellings) {
    this.months = months;
    this.days = days;
    this.micros = micros;
    this.spellings = ImmutableSet.copyOf(spellings.split(" ", -1));
  }

  static Optional<IntervalUnit> named(String word) {
    String start = word.substring(0, Math.min(word.length(), SIGNIFICANT_LETTERS));
    return Arrays.stream(values())
        .filter(unit -> unit.spellings.contains(start))
        .findAny();
  }
}
