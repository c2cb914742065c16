package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.time.Interval.MICROS_PER_DAY;
import static dev.belfry.sql.time.Interval.MICROS_PER_HOUR;
import static dev.belfry.sql.time.Interval.MICROS_PER_MINUTE;
import static dev.belfry.sql.time.IntervalType.INTERVAL;
import static java.time.ZoneOffset.UTC;

import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import org.jspecify.annotations.Nullable;

/** {@code extract}, and {@code date_part}, which gives the same as a float. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Extraction {
  /** A year of 365.25 days. */
  private static final long SECONDS_PER_YEAR = 31_557_600;

  private static final long SECONDS_PER_DAY = 86_400;

  private Extraction() {}

  @SqlFunction
  static @Nullable Numeric extract(String unit, LocalDate day) {
    TimeField field = TimeField.named(unit, Types.DATE);
    if (field.isOfClock() || field.isOfZone()) {
      throw field.unsupportedFor(Types.DATE);
    }
    return Times.infinitySign(day) != 0
        ? ofInfinity(field.isMonotonic(), Times.infinitySign(day))
        : Numeric.of(ofDate(field, day));
  }

  @SqlFunction
  static @Nullable Numeric extract(String unit, LocalDateTime time) {
    TimeField field = TimeField.named(unit, Types.TIMESTAMP);
    if (Times.infinitySign(time) != 0) {
      return ofInfinity(field.isMonotonic(), Times.infinitySign(time));
    }
    if (field.isOfZone()) {
      throw field.unsupportedFor(Types.TIMESTAMP);
    }
    return ofTimestamp(field, time.atOffset(UTC));
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static @Nullable Numeric extract(String unit, Instant instant, CallContext context) {
    TimeField field = TimeField.named(unit, Types.TIMESTAMPTZ);
    return Times.infinitySign(instant) != 0
        ? ofInfinity(field.isMonotonic(), Times.infinitySign(instant))
        : ofTimestamp(field, OffsetDateTime.ofInstant(instant, context.zone()));
  }

  @SqlFunction
  static Numeric extract(String unit, TimeOfDay time) {
    return ofTime(TimeField.named(unit, TimeOfDayType.TIME), time.micros(), TimeOfDayType.TIME);
  }

  @SqlFunction
  static Numeric extract(String unit, ZonedTime zoned) {
    TimeField field = TimeField.named(unit, ZonedTimeType.TIMETZ);
    return field.isOfZone()
        ? ofZone(field, zoned.offset())
        : ofTime(
            field,
            field == TimeField.EPOCH ? zoned.utcMicros() : zoned.time().micros(),
            ZonedTimeType.TIMETZ);
  }

  @SqlFunction
  static @Nullable Numeric extract(String unit, Interval span) {
    TimeField field = TimeField.named(unit, INTERVAL);
    if (field.compareTo(TimeField.MILLENNIUM) > 0 && field != TimeField.EPOCH) {
      throw field.unsupportedFor(INTERVAL);
    }
    if (span.infinitySign() != 0) {
      return ofInfinity(
          field.isMonotonic() || field == TimeField.HOUR || field == TimeField.DAY,
          span.infinitySign());
    }
    int years = span.months() / 12;
    int months = span.months() % 12;
    return switch (field) {
      case DAY -> Numeric.of(span.days());
      case WEEK -> Numeric.of(span.days() / 7);
      case MONTH -> Numeric.of(months);
      case QUARTER -> Numeric.of(months / 3 + (span.months() < 0 ? -1L : 1L));
      case YEAR -> Numeric.of(years);
      case DECADE -> Numeric.of(years / 10);
      case CENTURY -> Numeric.of(years / 100);
      case MILLENNIUM -> Numeric.of(years / 1000);
      case EPOCH ->
        seconds(
            years * SECONDS_PER_YEAR
                + ((long) months * Interval.DAYS_PER_MONTH + span.days()) * SECONDS_PER_DAY,
            span.micros());
      default -> ofTime(field, span.micros(), INTERVAL);
    };
  }

  @SqlFunction
  static @Nullable Double datePart(String unit, LocalDate day) {
    return datePart(unit, TimeCasts.toTimestamp(day));
  }

  @SqlFunction
  static @Nullable Double datePart(String unit, LocalDateTime time) {
    return asFloat(extract(unit, time));
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static @Nullable Double datePart(String unit, Instant instant, CallContext context) {
    return asFloat(extract(unit, instant, context));
  }

  @SqlFunction
  static double datePart(String unit, TimeOfDay time) {
    return extract(unit, time).doubleValue();
  }

  @SqlFunction
  static double datePart(String unit, ZonedTime zoned) {
    return extract(unit, zoned).doubleValue();
  }

  @SqlFunction
  static @Nullable Double datePart(String unit, Interval span) {
    return asFloat(extract(unit, span));
  }

  @SqlFunction
  static boolean isfinite(LocalDate day) {
    return Times.infinitySign(day) == 0;
  }

  @SqlFunction
  static boolean isfinite(LocalDateTime time) {
    return Times.infinitySign(time) == 0;
  }

  @SqlFunction
  static boolean isfinite(Instant instant) {
    return Times.infinitySign(instant) == 0;
  }

  @SqlFunction
  static boolean isfinite(Interval span) {
    return span.infinitySign() == 0;
  }
  /** There is no year, century or millennium 0: that before the first is -1. */
  static long ofDate(TimeField field, LocalDate day) {
    return switch (field) {
      case DAY -> day.getDayOfMonth();
      case WEEK -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH -> day.getMonthValue();
      case QUARTER -> day.get(IsoFields.QUARTER_OF_YEAR);
      case YEAR -> period(day.getYear(), 1);
      case DECADE -> Math.floorDiv(day.getYear(), 10);
      case CENTURY -> period(day.getYear(), 100);
      case MILLENNIUM -> period(day.getYear(), 1000);
      case DOW -> day.getDayOfWeek().getValue() % 7;
      case ISODOW -> day.getDayOfWeek().getValue();
      case DOY -> day.getDayOfYear();
      case ISOYEAR -> period(day.get(IsoFields.WEEK_BASED_YEAR), 1);
      case JULIAN -> day.getLong(JulianFields.JULIAN_DAY);
      case EPOCH -> day.toEpochDay() * SECONDS_PER_DAY;
      default -> throw field.unsupportedFor(Types.DATE);
    };
  }

  private static int period(int year, int length) {
    return Math.floorDiv(year - 1, length) + (year > 0 ? 1 : 0);
  }

  private static Numeric ofTimestamp(TimeField field, OffsetDateTime time) {
    long micros = time.getLong(ChronoField.MICRO_OF_DAY);
    if (field.isOfClock()) {
      return ofTime(field, micros, Types.TIMESTAMP);
    }
    if (field.isOfZone()) {
      return ofZone(field, time.getOffset().getTotalSeconds());
    }
    if (field == TimeField.EPOCH) {
      return seconds(time.toEpochSecond(), time.getNano() / 1000);
    }
    Numeric whole = Numeric.of(ofDate(field, time.toLocalDate()));
    return field != TimeField.JULIAN
        ? whole
        : Numeric.of(whole
            .toBigDecimal()
            .add(Numeric.of(micros).dividedBy(Numeric.of(MICROS_PER_DAY)).toBigDecimal()));
  }

  private static Numeric ofTime(TimeField field, long micros, SqlType type) {
    return switch (field) {
      case MICROSECOND -> Numeric.of(micros % MICROS_PER_MINUTE);
      case MILLISECOND -> Numeric.of(BigDecimal.valueOf(micros % MICROS_PER_MINUTE, 3));
      case SECOND -> seconds(0, micros % MICROS_PER_MINUTE);
      case MINUTE -> Numeric.of(micros / MICROS_PER_MINUTE % 60);
      case HOUR -> Numeric.of(micros / MICROS_PER_HOUR);
      case EPOCH -> seconds(0, micros);
      default -> throw field.unsupportedFor(type);
    };
  }

  private static Numeric ofZone(TimeField field, int offset) {
    return Numeric.of(
        field == TimeField.TIMEZONE
            ? offset
            : field == TimeField.TIMEZONE_HOUR ? offset / 3600 : offset / 60 % 60);
  }

  private static @Nullable Numeric ofInfinity(boolean monotonic, int sign) {
    return !monotonic ? null : sign > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
  }

  private static Numeric seconds(long whole, long micros) {
    return Numeric.of(BigDecimal.valueOf(whole).add(BigDecimal.valueOf(micros, 6)));
  }

  private static @Nullable Double asFloat(@Nullable Numeric value) {
    return value == null ? null : value.doubleValue();
  }
}
