package dev.belfry.sql.time;

import static dev.belfry.sql.spi.SqlCast.Context.ASSIGNMENT;
import static dev.belfry.sql.spi.SqlCast.Context.IMPLICIT;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.TIMESTAMP;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;
import static java.time.ZoneOffset.UTC;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlComparison;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Converts and compares among dates, timestamps and instants. */
@SqlTraits(volatility = STABLE, quick = true)
final class TimeCasts {
  /** No timestamp is in a later year, though a date may be. */
  private static final int LAST_TIMESTAMP_YEAR = 294_276;

  private TimeCasts() {}

  @SqlCast(IMPLICIT)
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static LocalDateTime toTimestamp(LocalDate day) {
    return (LocalDateTime) Times.convert(day, TIMESTAMP, UTC);
  }

  @SqlCast(ASSIGNMENT)
  static LocalDateTime toTimestamp(Instant instant, CallContext context) {
    return (LocalDateTime) Times.convert(instant, TIMESTAMP, context.zone());
  }

  @SqlCast(IMPLICIT)
  static Instant toInstant(LocalDate day, CallContext context) {
    return (Instant) Times.convert(day, TIMESTAMPTZ, context.zone());
  }

  @SqlCast(IMPLICIT)
  static Instant toInstant(LocalDateTime time, CallContext context) {
    return (Instant) Times.convert(time, TIMESTAMPTZ, context.zone());
  }

  @SqlCast(ASSIGNMENT)
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static LocalDate toDate(LocalDateTime time) {
    return (LocalDate) Times.convert(time, DATE, UTC);
  }

  @SqlCast(ASSIGNMENT)
  static LocalDate toDate(Instant instant, CallContext context) {
    return (LocalDate) Times.convert(instant, DATE, context.zone());
  }

  @SqlComparison
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static int compare(LocalDate day, LocalDateTime time) {
    return (isBeyondTimestamps(day) ? day.atStartOfDay() : toTimestamp(day)).compareTo(time);
  }

  @SqlComparison
  static int compare(LocalDate day, Instant instant, CallContext context) {
    return compare(
        isBeyondTimestamps(day) ? day.atStartOfDay() : toTimestamp(day), instant, context);
  }

  @SqlComparison
  static int compare(LocalDateTime time, Instant instant, CallContext context) {
    // In its zone the time may be beyond the range of instants, where a cast would fail.
    Instant placed = Times.infinitySign(time) != 0
        ? toInstant(time, context)
        : time.atZone(context.zone()).withLaterOffsetAtOverlap().toInstant();
    return placed.compareTo(instant);
  }

  /** Such a date still compares: above all timestamps, and below infinity. */
  private static boolean isBeyondTimestamps(LocalDate day) {
    return day.getYear() > LAST_TIMESTAMP_YEAR && Times.infinitySign(day) == 0;
  }
}
