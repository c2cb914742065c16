package dev.belfry.sql.time;

import static dev.belfry.sql.spi.SqlCast.Context.ASSIGNMENT;
import static dev.belfry.sql.spi.SqlCast.Context.IMPLICIT;
import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.time.TimeArithmetic.outOfRange;
import static java.time.ZoneOffset.UTC;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The operators and casts of times of day. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class ClockArithmetic {
  private ClockArithmetic() {}

  @SqlOperator("+")
  static TimeOfDay plus(TimeOfDay time, Interval span) {
    return time.plus(microsOf(span));
  }

  @SqlOperator("+")
  static TimeOfDay plus(Interval span, TimeOfDay time) {
    return plus(time, span);
  }

  @SqlOperator("-")
  static TimeOfDay minus(TimeOfDay time, Interval span) {
    return time.plus(-microsOf(span));
  }

  @SqlOperator("-")
  static Interval minus(TimeOfDay later, TimeOfDay earlier) {
    return new Interval(0, 0, later.micros() - earlier.micros());
  }

  @SqlOperator("+")
  static ZonedTime plus(ZonedTime zoned, Interval span) {
    return new ZonedTime(plus(zoned.time(), span), zoned.offset());
  }

  @SqlOperator("+")
  static ZonedTime plus(Interval span, ZonedTime zoned) {
    return plus(zoned, span);
  }

  @SqlOperator("-")
  static ZonedTime minus(ZonedTime zoned, Interval span) {
    return new ZonedTime(minus(zoned.time(), span), zoned.offset());
  }

  @SqlOperator("+")
  @SqlFunction("timestamp")
  static LocalDateTime plus(LocalDate day, TimeOfDay time) {
    return TimeArithmetic.plus(day, toInterval(time));
  }

  @SqlOperator("+")
  static LocalDateTime plus(TimeOfDay time, LocalDate day) {
    return plus(day, time);
  }

  @SqlOperator("+")
  @SqlFunction("timestamptz")
  static Instant plus(LocalDate day, ZonedTime zoned) {
    return (Instant) Times.convert(
        plus(day, zoned.time()), Types.TIMESTAMPTZ, ZoneOffset.ofTotalSeconds(zoned.offset()));
  }

  @SqlOperator("+")
  static Instant plus(ZonedTime zoned, LocalDate day) {
    return plus(day, zoned);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant timestamptz(LocalDate day, TimeOfDay time, CallContext context) {
    return TimeCasts.toInstant(plus(day, time), context);
  }

  @SqlCast(IMPLICIT)
  static Interval toInterval(TimeOfDay time) {
    return new Interval(0, 0, time.micros());
  }

  @SqlCast(ASSIGNMENT)
  static TimeOfDay toTime(Interval span) {
    return plus(new TimeOfDay(0), span);
  }

  @SqlCast(ASSIGNMENT)
  static TimeOfDay toTime(ZonedTime zoned) {
    return zoned.time();
  }

  @SqlCast(ASSIGNMENT)
  static @Nullable TimeOfDay toTime(LocalDateTime time) {
    return Times.infinitySign(time) != 0 ? null : TimeOfDay.of(time);
  }

  @SqlCast(ASSIGNMENT)
  @SqlTraits(volatility = STABLE, quick = true)
  static @Nullable TimeOfDay toTime(Instant instant, CallContext context) {
    return toTime(TimeCasts.toTimestamp(instant, context));
  }

  @SqlCast(ASSIGNMENT)
  @SqlTraits(volatility = STABLE, quick = true)
  static @Nullable ZonedTime toZoned(Instant instant, CallContext context) {
    TimeOfDay time = toTime(instant, context);
    return time == null
        ? null
        : new ZonedTime(time, context.zone().getRules().getOffset(instant).getTotalSeconds());
  }
  /** It gets the offset that the session's zone has at that time today. */
  @SqlCast(IMPLICIT)
  @SqlTraits(volatility = STABLE, quick = true)
  static ZonedTime toZoned(TimeOfDay time, CallContext context) {
    LocalDateTime today = time.on(CurrentTime.currentDate(context));
    return new ZonedTime(
        time, (int) Duration.between(TimeCasts.toInstant(today, context), today.toInstant(UTC))
            .toSeconds());
  }

  private static long microsOf(Interval span) {
    if (span.infinitySign() != 0) {
      throw outOfRange();
    }
    return span.micros() % Interval.MICROS_PER_DAY;
  }
}
