package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.TIMESTAMP;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;
import static dev.belfry.sql.time.IntervalArithmetic.negate;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Times;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;

/** Moves dates and times, and measures between them. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class TimeArithmetic {
  private TimeArithmetic() {}

  @SqlOperator("+")
  static LocalDate plus(LocalDate day, int days) {
    return moved(day, days);
  }

  @SqlOperator("+")
  static LocalDate plus(int days, LocalDate day) {
    return moved(day, days);
  }

  @SqlOperator("+")
  static LocalDateTime plus(LocalDate day, Interval span) {
    return plus(TimeCasts.toTimestamp(day), span);
  }

  @SqlOperator("+")
  static LocalDateTime plus(Interval span, LocalDate day) {
    return plus(day, span);
  }

  @SqlOperator("+")
  static LocalDateTime plus(LocalDateTime time, Interval span) {
    return (LocalDateTime) moved(time, span, TIMESTAMP, UTC);
  }

  @SqlOperator("+")
  static LocalDateTime plus(Interval span, LocalDateTime time) {
    return plus(time, span);
  }

  @SqlOperator("+")
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant plus(Instant instant, Interval span, CallContext context) {
    return (Instant) moved(instant, span, TIMESTAMPTZ, context.zone());
  }

  @SqlOperator("+")
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant plus(Interval span, Instant instant, CallContext context) {
    return plus(instant, span, context);
  }

  @SqlOperator("-")
  static LocalDate minus(LocalDate day, int days) {
    return moved(day, -(long) days);
  }

  @SqlOperator("-")
  static LocalDateTime minus(LocalDate day, Interval span) {
    return plus(day, negate(span));
  }

  @SqlOperator("-")
  static LocalDateTime minus(LocalDateTime time, Interval span) {
    return plus(time, negate(span));
  }

  @SqlOperator("-")
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant minus(Instant instant, Interval span, CallContext context) {
    return plus(instant, negate(span), context);
  }

  @SqlOperator("-")
  static int minus(LocalDate later, LocalDate earlier) {
    if (Times.infinitySign(later) != 0 || Times.infinitySign(earlier) != 0) {
      throw outOfRange();
    }
    return (int) (later.toEpochDay() - earlier.toEpochDay());
  }

  @SqlOperator("-")
  static Interval minus(LocalDateTime later, LocalDateTime earlier) {
    return between(earlier, later);
  }

  @SqlOperator("-")
  static Interval minus(Instant later, Instant earlier) {
    return between(earlier, later);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant dateAdd(Instant instant, Interval span, CallContext context) {
    return plus(instant, span, context);
  }

  @SqlFunction
  static Instant dateAdd(Instant instant, Interval span, String zone, CallContext context) {
    return (Instant) moved(instant, span, TIMESTAMPTZ, ZoneShifts.zone(zone, instant, context));
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant dateSubtract(Instant instant, Interval span, CallContext context) {
    return minus(instant, span, context);
  }

  @SqlFunction
  static Instant dateSubtract(Instant instant, Interval span, String zone, CallContext context) {
    return dateAdd(instant, negate(span), zone, context);
  }

  static BelfryException outOfRange() {
    return SqlError.DATETIME_OUT_OF_RANGE.because("the resulting time is out of range");
  }

  private static LocalDate moved(LocalDate day, long days) {
    return Times.infinitySign(day) != 0
        ? day
        : (LocalDate) Times.convert(day.plusDays(days), DATE, UTC);
  }

  /**
   * Months and then days move the calendar of the zone; the rest is elapsed time. Each step ends on
   * a real time, which matters where one ends in a change of clocks.
   */
  static Object moved(Temporal start, Interval span, SqlType type, ZoneId zone) {
    int infinity =
        IntervalArithmetic.sumOfInfinities(Times.infinitySign(start), span.infinitySign());
    if (infinity != 0) {
      return Times.infinity(type, infinity);
    }
    try {
      Object time = start;
      if (span.months() != 0) {
        time = Times.convert(local(time, zone).plusMonths(span.months()), type, zone);
      }
      if (span.days() != 0) {
        time = Times.convert(local(time, zone).plusDays(span.days()), type, zone);
      }
      return Times.convert(((Temporal) time).plus(span.micros(), ChronoUnit.MICROS), type, zone);
    } catch (ArithmeticException | DateTimeException e) {
      throw outOfRange();
    }
  }

  private static Interval between(Temporal earlier, Temporal later) {
    int infinity =
        IntervalArithmetic.sumOfInfinities(Times.infinitySign(later), -Times.infinitySign(earlier));
    if (infinity != 0) {
      return Interval.infinity(infinity);
    }
    Duration length = Duration.between(earlier, later);
    BigInteger exact = BigInteger.valueOf(length.getSeconds())
        .multiply(BigInteger.valueOf(Interval.MICROS_PER_SECOND))
        .add(BigInteger.valueOf(length.getNano() / 1000));
    if (exact.bitLength() >= Long.SIZE) {
      throw outOfRange();
    }
    long micros = exact.longValue();
    return new Interval(
        0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
  }

  static LocalDateTime local(Object time, ZoneId zone) {
    return (LocalDateTime) Times.convert(time, TIMESTAMP, zone);
  }
}
