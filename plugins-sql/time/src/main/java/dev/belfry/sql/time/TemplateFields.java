package dev.belfry.sql.time;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.time.TimeTemplate.Field;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.JulianFields;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields that were read by a template, and the time that they make. The rest are at their
 * least.
 */
final class TemplateFields {
  private static final Set<Field> OF_ISO_WEEKS =
      EnumSet.of(Field.IDDD, Field.ID, Field.IW, Field.IYYY, Field.IYY, Field.IY, Field.I);
  private static final Set<Field> OF_MONTHS = EnumSet.of(
      Field.DDD,
      Field.DD,
      Field.D,
      Field.MM,
      Field.WW,
      Field.W,
      Field.Y_YYY,
      Field.YYYY,
      Field.YYY,
      Field.YY,
      Field.Y);

  @Nullable
  String abbreviation;

  boolean west;
  int precision = SqlType.NO_MODIFIER;

  private final String text;
  private final Map<Field, Integer> values = new EnumMap<>(Field.class);
  private boolean isoWeeks;
  private boolean months;
  private boolean twelveHours;
  private int yearDigits;

  TemplateFields(String text) {
    this.text = text;
  }

  void set(Field field, long value) {
    if (value != (int) value) {
      throw outOfRange();
    }
    Integer old = values.put(field, (int) value);
    if (old != null && old != 0 && old != value) {
      throw invalid("it gives " + field + " twice, with different values");
    }
    if (field == Field.MM) {
      noteCalendar(field);
    }
  }

  void setNumber(Field field, int value) {
    noteCalendar(field);
    twelveHours |= field == Field.HH12;
    switch (field) {
      case HH12 -> set(Field.HH24, value);
      case IDDD -> set(Field.DDD, value);
      case IW -> set(Field.WW, value);
      default -> set(field, value);
    }
  }

  void setYear(Field field, long year, int digits) {
    noteCalendar(field);
    set(Field.YYYY, year);
    yearDigits = digits;
  }

  LocalDateTime time() {
    try {
      return new TimeOfDay(microOfDay()).on(date());
    } catch (DateTimeException | ArithmeticException e) {
      throw outOfRange();
    }
  }

  Instant instant(CallContext context) {
    LocalDateTime time = time();
    if (abbreviation != null) {
      return ZoneShifts.timezone(abbreviation, time, context);
    }
    if (!values.containsKey(Field.TZH) && !values.containsKey(Field.TZM)) {
      return TimeCasts.toInstant(time, context);
    }
    if (get(Field.TZH) < 0 || get(Field.TZH) > 15 || get(Field.TZM) < 0 || get(Field.TZM) > 59) {
      throw SqlError.BAD_ZONE_OFFSET.because("the offset in " + quote(text) + " is out of range");
    }
    int seconds = get(Field.TZH) * 3600 + get(Field.TZM) * 60;
    return (Instant) Times.convert(
        time, Types.TIMESTAMPTZ, ZoneOffset.ofTotalSeconds(west ? -seconds : seconds));
  }

  BelfryException invalid(String problem) {
    return SqlError.BAD_DATETIME.because(quote(text) + " does not fit its template: " + problem);
  }

  BelfryException outOfRange() {
    return SqlError.DATETIME_OUT_OF_RANGE.because("a field of " + quote(text) + " is out of range");
  }

  private void noteCalendar(Field field) {
    isoWeeks |= OF_ISO_WEEKS.contains(field);
    months |= OF_MONTHS.contains(field);
    if (isoWeeks && months) {
      throw invalid("ISO weeks and Gregorian fields cannot be mixed");
    }
  }

  private long microOfDay() {
    int seconds = get(Field.SSSS);
    int hour = getOr(Field.HH24, seconds / 3600);
    if (twelveHours || values.containsKey(Field.MERIDIEM)) {
      if (hour < 1 || hour > 12) {
        throw invalid("there is no hour " + hour + " on a clock of 12");
      }
      hour = hour % 12 + 12 * get(Field.MERIDIEM);
    }
    int nanos = Math.toIntExact((get(Field.MS) * 1000L + get(Field.US)) * 1000);
    return LocalTime.of(
                hour, getOr(Field.MI, seconds / 60 % 60), getOr(Field.SS, seconds % 60), nanos)
            .toNanoOfDay()
        / 1000;
  }

  private LocalDate date() {
    if (get(Field.J) != 0) {
      return LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, get(Field.J));
    }
    int year = year();
    int week = get(Field.WW);
    int dayOfYear = get(Field.DDD);
    if ((dayOfYear != 0 || (week != 0 && !isoWeeks))
        && get(Field.YYYY) == 0
        && get(Field.CC) == 0) {
      throw invalid("a day of the year needs a year");
    }
    if (isoWeeks && (week != 0 || dayOfYear != 0)) {
      LocalDate first = LocalDate.of(year, 1, 4).with(DayOfWeek.MONDAY);
      return week != 0
          ? first.plusWeeks(week - 1L).plusDays(Math.floorMod(getOr(Field.ID, 1) - 1, 7))
          : first.plusDays(dayOfYear - 1L);
    }
    dayOfYear = week != 0 ? Math.toIntExact((week - 1) * 7L + 1) : dayOfYear;
    LocalDate start = LocalDate.ofYearDay(year, dayOfYear == 0 ? 1 : dayOfYear);
    int day = get(Field.W) != 0
        ? Math.toIntExact((get(Field.W) - 1) * 7L + 1)
        : getOr(Field.DD, start.getDayOfMonth());
    return LocalDate.of(year, getOr(Field.MM, start.getMonthValue()), day);
  }
  /** Counted as Java does, in which the year before 1 is 0. */
  private int year() {
    int sign = get(Field.ERA) == 1 ? -1 : 1;
    long century = (long) sign * get(Field.CC);
    long year = (long) sign * get(Field.YYYY);
    if (century != 0 && (year == 0 || yearDigits <= 2)) {
      long within =
          year == 0 ? (century > 0 ? 1 : 100) : Math.floorMod(get(Field.YYYY) - 1, 100) + 1L;
      year = Long.signum(century) * ((Math.abs(century) - 1) * 100 + within);
    }
    return Math.toIntExact(year < 0 ? year + 1 : year);
  }

  private int get(Field field) {
    return values.getOrDefault(field, 0);
  }
  /** A zero counts as no value. */
  private int getOr(Field field, int otherwise) {
    return get(field) == 0 ? otherwise : get(field);
  }
}
