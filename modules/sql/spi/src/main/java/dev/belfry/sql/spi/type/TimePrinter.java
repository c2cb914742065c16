package dev.belfry.sql.spi.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;

/** Writes dates and times in each of PostgreSQL's styles. Thread-safe. */
public final class TimePrinter {
  private TimePrinter() {}
  /** Such as {@code 04:05:06.7}. The hours may pass 23. */
  public static String clock(long micros) {
    return appendClock(new StringBuilder(), micros).toString();
  }
  /** Such as {@code +01} or {@code -03:30}, for so many seconds east. */
  public static String offset(int seconds) {
    return appendOffset(new StringBuilder(), seconds).toString();
  }

  static String date(LocalDate day, TextStyle style) {
    return Times.isInfinite(day) ? infinity(day) : withEra(appendDay(day, style), day);
  }

  static String timestamp(LocalDateTime time, TextStyle style) {
    return Times.isInfinite(time)
        ? infinity(time)
        : withEra(appendTime(time, style), time.toLocalDate());
  }

  static String instant(Instant instant, ZoneId zone, TextStyle style) {
    if (Times.isInfinite(instant)) {
      return infinity(instant);
    }
    OffsetDateTime time = OffsetDateTime.ofInstant(instant, zone);
    StringBuilder out = appendTime(time.toLocalDateTime(), style);
    if (style.dates() == TextStyle.Dates.ISO) {
      appendOffset(out, time.getOffset().getTotalSeconds());
    } else {
      out.append(' ').append(Zones.abbreviationOf(zone, instant));
    }
    return withEra(out, time.toLocalDate());
  }

  private static StringBuilder appendOffset(StringBuilder out, int offset) {
    int seconds = Math.abs(offset);
    pad(out.append(offset < 0 ? '-' : '+'), seconds / 3600, 2);
    if (seconds % 3600 != 0) {
      pad(out.append(':'), seconds / 60 % 60, 2);
    }
    return seconds % 60 == 0 ? out : pad(out.append(':'), seconds % 60, 2);
  }

  private static StringBuilder appendClock(StringBuilder out, long micros) {
    long seconds = micros / 1_000_000;
    pad(out, seconds / 3600, 2);
    pad(out.append(':'), seconds / 60 % 60, 2);
    pad(out.append(':'), seconds % 60, 2);
    if (micros % 1_000_000 != 0) {
      pad(out.append('.'), micros % 1_000_000, 6);
      while (out.charAt(out.length() - 1) == '0') {
        out.setLength(out.length() - 1);
      }
    }
    return out;
  }

  private static StringBuilder appendTime(LocalDateTime time, TextStyle style) {
    long micros = time.getLong(ChronoField.MICRO_OF_DAY);
    if (style.dates() != TextStyle.Dates.POSTGRES) {
      return appendClock(appendDay(time.toLocalDate(), style).append(' '), micros);
    }
    StringBuilder out = new StringBuilder(MonthNames.abbreviate(time.getDayOfWeek())).append(' ');
    String month = MonthNames.abbreviate(time.getMonth());
    if (style.order() == TextStyle.Order.DMY) {
      pad(out, time.getDayOfMonth(), 2).append(' ').append(month);
    } else {
      pad(out.append(month).append(' '), time.getDayOfMonth(), 2);
    }
    return pad(
        appendClock(out.append(' '), micros).append(' '), time.get(ChronoField.YEAR_OF_ERA), 4);
  }

  private static StringBuilder appendDay(LocalDate day, TextStyle style) {
    StringBuilder out = new StringBuilder(32);
    int year = day.get(ChronoField.YEAR_OF_ERA);
    if (style.dates() == TextStyle.Dates.ISO) {
      pad(out, year, 4);
      pad(out.append('-'), day.getMonthValue(), 2);
      return pad(out.append('-'), day.getDayOfMonth(), 2);
    }
    boolean german = style.dates() == TextStyle.Dates.GERMAN;
    char separator = german ? '.' : style.dates() == TextStyle.Dates.SQL ? '/' : '-';
    boolean dayFirst = german || style.order() == TextStyle.Order.DMY;
    pad(out, dayFirst ? day.getDayOfMonth() : day.getMonthValue(), 2).append(separator);
    pad(out, dayFirst ? day.getMonthValue() : day.getDayOfMonth(), 2).append(separator);
    return pad(out, year, 4);
  }

  private static String withEra(StringBuilder out, LocalDate day) {
    return out.append(day.getYear() > 0 ? "" : " BC").toString();
  }

  private static String infinity(Object time) {
    return Times.infinitySign(time) > 0 ? "infinity" : "-infinity";
  }

  private static StringBuilder pad(StringBuilder out, long value, int width) {
    long bound = 10;
    for (int digits = 1; digits < width; digits++, bound *= 10) {
      if (value < bound) {
        out.append('0');
      }
    }
    return out.append(value);
  }
}
