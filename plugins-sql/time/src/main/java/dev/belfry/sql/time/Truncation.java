package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.time.IntervalType.INTERVAL;
import static java.time.ZoneOffset.UTC;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;

/** Cuts times down to a unit, or to a multiple of a stride. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Truncation {
  private Truncation() {}

  @SqlFunction
  static LocalDateTime dateTrunc(String unit, LocalDateTime time) {
    TimeField field = size(unit, Types.TIMESTAMP);
    return Times.infinitySign(time) != 0 ? time : TimeArithmetic.local(truncate(field, time), UTC);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant dateTrunc(String unit, Instant instant, CallContext context) {
    return truncate(unit, instant, context.zone());
  }

  @SqlFunction
  static Instant dateTrunc(String unit, Instant instant, String zone, CallContext context) {
    return truncate(unit, instant, ZoneShifts.zone(zone, instant, context));
  }

  @SqlFunction
  static Interval dateTrunc(String unit, Interval span) {
    TimeField field = size(unit, INTERVAL);
    if (field == TimeField.WEEK) {
      throw field.unsupportedFor(INTERVAL);
    }
    if (span.infinitySign() != 0) {
      return span;
    }
    IntervalUnit least = IntervalUnit.valueOf(field == TimeField.QUARTER ? "MONTH" : field.name());
    int months = field == TimeField.QUARTER ? 3 : least.months;
    return months > 0
        ? new Interval(span.months() / months * months, 0, 0)
        : new Interval(
            span.months(),
            span.days(),
            least.micros == 0 ? 0 : span.micros() / least.micros * least.micros);
  }

  @SqlFunction
  static LocalDateTime dateBin(Interval stride, LocalDateTime time, LocalDateTime origin) {
    return TimeArithmetic.local(dateBin(stride, inUtc(time), inUtc(origin)), UTC);
  }

  @SqlFunction
  static Instant dateBin(Interval stride, Instant instant, Instant origin) {
    if (Times.infinitySign(instant) != 0) {
      return instant;
    }
    if (Times.infinitySign(origin) != 0 || stride.infinitySign() != 0) {
      throw SqlError.DATETIME_OUT_OF_RANGE.because("date_bin needs a finite stride and origin");
    }
    if (stride.months() != 0) {
      throw SqlError.NOT_SUPPORTED.because("the stride of date_bin cannot have months or years");
    }
    if (stride.signum() <= 0) {
      throw SqlError.DATETIME_OUT_OF_RANGE.because("the stride of date_bin must be positive");
    }
    try {
      long excess =
          Math.floorMod(allMicros(TimeArithmetic.minus(instant, origin)), allMicros(stride));
      return inUtc(instant.minus(excess, ChronoUnit.MICROS));
    } catch (ArithmeticException overflow) {
      throw TimeArithmetic.outOfRange();
    }
  }

  private static long allMicros(Interval span) {
    return Math.addExact(Math.multiplyExact(span.days(), Interval.MICROS_PER_DAY), span.micros());
  }

  private static Instant inUtc(Object time) {
    return (Instant) Times.convert(time, Types.TIMESTAMPTZ, UTC);
  }
  /** Within a day the offset stays, so that an hour which comes twice is two hours. */
  private static Instant truncate(String unit, Instant instant, ZoneId zone) {
    TimeField field = size(unit, Types.TIMESTAMPTZ);
    if (Times.infinitySign(instant) != 0) {
      return instant;
    }
    OffsetDateTime time = OffsetDateTime.ofInstant(instant, zone);
    return (Instant) Times.convert(
        truncate(field, time.toLocalDateTime()),
        Types.TIMESTAMPTZ,
        field.isOfClock() ? time.getOffset() : zone);
  }

  private static LocalDateTime truncate(TimeField field, LocalDateTime time) {
    LocalDate day = time.toLocalDate();
    int year = day.getYear();
    return switch (field) {
      case MICROSECOND -> time;
      case MILLISECOND -> time.truncatedTo(ChronoUnit.MILLIS);
      case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case DAY -> day.atStartOfDay();
      case WEEK -> day.with(DayOfWeek.MONDAY).atStartOfDay();
      case MONTH -> day.withDayOfMonth(1).atStartOfDay();
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
      case DECADE -> startOf(year - Math.floorMod(year, 10));
      case CENTURY -> startOf(year - Math.floorMod(year - 1, 100));
      case MILLENNIUM -> startOf(year - Math.floorMod(year - 1, 1000));
      default -> startOf(year);
    };
  }

  private static LocalDateTime startOf(int year) {
    return LocalDateTime.of(year, 1, 1, 0, 0);
  }

  private static TimeField size(String unit, SqlType type) {
    TimeField field = TimeField.named(unit, type);
    if (field.compareTo(TimeField.MILLENNIUM) > 0) {
      throw field.isOfZone() ? field.unsupportedFor(type) : TimeField.unknown(unit, type);
    }
    return field;
  }
}
