package dev.belfry.sql.time;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.time.ZoneOffset.UTC;

import com.google.common.math.DoubleMath;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Makes dates and times of their fields. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class TimeConstructors {
  /** Beyond every timestamp, and within what Java's instants hold. */
  private static final double EPOCH_LIMIT_SECONDS = 1e14;

  private TimeConstructors() {}
  /** A negative year is before Christ. */
  @SqlFunction
  static LocalDate makeDate(
      @Named("year") int year, @Named("month") int month, @Named("day") int day) {
    try {
      if (year != 0) {
        return (LocalDate) Times.convert(
            LocalDate.of(year < 0 ? year + 1 : year, month, day).atTime(LocalTime.NOON),
            Types.DATE,
            UTC);
      }
    } catch (DateTimeException e) {
      throw noSuchDate(year, month, day);
    }
    throw noSuchDate(year, month, day);
  }

  @SqlFunction
  static TimeOfDay makeTime(
      @Named("hour") int hour, @Named("min") int min, @Named("sec") double sec) {
    double micros = Math.rint(sec * 1e6) + (hour * 60.0 + min) * Interval.MICROS_PER_MINUTE;
    boolean valid = hour >= 0
        && min >= 0
        && min < 60
        && sec >= 0
        && sec <= 60
        && micros <= Interval.MICROS_PER_DAY;
    if (!valid) {
      throw SqlError.DATETIME_OUT_OF_RANGE.because(
          "there is no time " + hour + ":" + min + ":" + sec);
    }
    return new TimeOfDay((long) micros);
  }

  @SqlFunction
  static LocalDateTime makeTimestamp(
      @Named("year") int year,
      @Named("month") int month,
      @Named("mday") int mday,
      @Named("hour") int hour,
      @Named("min") int min,
      @Named("sec") double sec) {
    return ClockArithmetic.plus(makeDate(year, month, mday), makeTime(hour, min, sec));
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant makeTimestamptz(
      @Named("year") int year,
      @Named("month") int month,
      @Named("mday") int mday,
      @Named("hour") int hour,
      @Named("min") int min,
      @Named("sec") double sec,
      CallContext context) {
    return TimeCasts.toInstant(makeTimestamp(year, month, mday, hour, min, sec), context);
  }
  /** Here a bare offset has ISO's sense, in which plus is east. */
  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true)
  static Instant makeTimestamptz(
      @Named("year") int year,
      @Named("month") int month,
      @Named("mday") int mday,
      @Named("hour") int hour,
      @Named("min") int min,
      @Named("sec") double sec,
      @Named("timezone") String timezone,
      CallContext context) {
    LocalDateTime time = makeTimestamp(year, month, mday, hour, min, sec);
    if (!timezone.matches("[-+]?\\d[\\d:]*")) {
      return ZoneShifts.timezone(timezone, time, context);
    }
    try {
      int offset =
          ZonedTimeType.read(ZonedTimeType.TIMETZ, "00:00 " + timezone, context).offset();
      return (Instant) Times.convert(time, Types.TIMESTAMPTZ, ZoneOffset.ofTotalSeconds(offset));
    } catch (BelfryException e) {
      throw SqlError.BAD_PARAMETER.because(
          quote(timezone) + " is no offset with a sign and under 16 hours");
    }
  }

  @SqlFunction
  static Interval makeInterval(
      @Named("years") @Default("0") int years,
      @Named("months") @Default("0") int months,
      @Named("weeks") @Default("0") int weeks,
      @Named("days") @Default("0") int days,
      @Named("hours") @Default("0") int hours,
      @Named("mins") @Default("0") int mins,
      @Named("secs") @Default("0") double secs) {
    double micros = Math.rint(secs * 1e6);
    if (Double.isFinite(secs) && Double.isInfinite(micros)) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because(secs + " seconds are out of range");
    }
    try {
      return Interval.finite(
          12L * years + months,
          7L * weeks + days,
          Math.addExact(
              hours * Interval.MICROS_PER_HOUR + mins * Interval.MICROS_PER_MINUTE,
              DoubleMath.roundToLong(micros, RoundingMode.UNNECESSARY)));
    } catch (ArithmeticException overflow) {
      throw TimeArithmetic.outOfRange();
    }
  }

  @SqlFunction
  static Instant toTimestamp(double epochSeconds) {
    if (Double.isInfinite(epochSeconds)) {
      return epochSeconds > 0 ? Instant.MAX : Instant.MIN;
    }
    if (Double.isNaN(epochSeconds) || Math.abs(epochSeconds) > EPOCH_LIMIT_SECONDS) {
      throw TimeArithmetic.outOfRange();
    }
    double whole = Math.floor(epochSeconds);
    return (Instant) Times.convert(
        Instant.ofEpochSecond((long) whole, (long) Math.rint((epochSeconds - whole) * 1e6) * 1000),
        Types.TIMESTAMPTZ,
        UTC);
  }

  private static BelfryException noSuchDate(int year, int month, int day) {
    return SqlError.DATETIME_OUT_OF_RANGE.because(
        "there is no date " + year + "-" + month + "-" + day);
  }
}
