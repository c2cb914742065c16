package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Times;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;

/** The time between two others in years, months and days, as a calendar counts it. */
@SqlTraits(volatility = STABLE, quick = true)
final class Ages {
  private Ages() {}
  /** Days are borrowed from the month of the earlier time. */
  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Interval age(LocalDateTime end, LocalDateTime start) {
    if (Times.infinitySign(end) != 0 || Times.infinitySign(start) != 0) {
      return TimeArithmetic.minus(end, start);
    }
    if (end.isBefore(start)) {
      return IntervalArithmetic.negate(age(start, end));
    }
    long micros = TimeOfDay.of(end).micros() - TimeOfDay.of(start).micros();
    int days = end.getDayOfMonth() - start.getDayOfMonth() - (micros < 0 ? 1 : 0);
    long months =
        end.getLong(ChronoField.PROLEPTIC_MONTH) - start.getLong(ChronoField.PROLEPTIC_MONTH);
    return Interval.finite(
        months - (days < 0 ? 1 : 0),
        days + (days < 0 ? start.toLocalDate().lengthOfMonth() : 0L),
        Math.floorMod(micros, Interval.MICROS_PER_DAY));
  }

  @SqlFunction
  static Interval age(Instant end, Instant start, CallContext context) {
    return age(TimeCasts.toTimestamp(end, context), TimeCasts.toTimestamp(start, context));
  }

  @SqlFunction
  static Interval age(LocalDateTime start, CallContext context) {
    return age(CurrentTime.currentDate(context).atStartOfDay(), start);
  }

  @SqlFunction
  static Interval age(Instant start, CallContext context) {
    return age(TimeCasts.toTimestamp(start, context), context);
  }
}
