package dev.belfry.sql.spi.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;

/** Writes dates and times in PostgreSQL's ISO style. */
final class TimePrinter {
  private TimePrinter() {}

  static String date(LocalDate day) {
    return Times.isInfinite(day) ? infinity(day) : withEra(appendDay(day), day);
  }

  static String timestamp(LocalDateTime time) {
    return Times.isInfinite(time) ? infinity(time) : withEra(appendTime(time), time.toLocalDate());
  }

  static String instant(Instant instant, ZoneId zone) {
    if (Times.isInfinite(instant)) {
      return infinity(instant);
    }
    OffsetDateTime time = OffsetDateTime.ofInstant(instant, zone);
    int offset = time.getOffset().getTotalSeconds();
    int seconds = Math.abs(offset);
    StringBuilder out = appendTime(time.toLocalDateTime()).append(offset < 0 ? '-' : '+');
    pad(out, seconds / 3600, 2);
    if (seconds % 3600 != 0) {
      pad(out.append(':'), seconds / 60 % 60, 2);
    }
    if (seconds % 60 != 0) {
      pad(out.append(':'), seconds % 60, 2);
    }
    return withEra(out, time.toLocalDate());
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

  private static StringBuilder appendTime(LocalDateTime time) {
    return appendClock(
        appendDay(time.toLocalDate()).append(' '), time.getLong(ChronoField.MICRO_OF_DAY));
  }

  private static StringBuilder appendDay(LocalDate day) {
    StringBuilder out = new StringBuilder(32);
    pad(out, day.get(ChronoField.YEAR_OF_ERA), 4);
    pad(out.append('-'), day.getMonthValue(), 2);
    pad(out.append('-'), day.getDayOfMonth(), 2);
    return out;
  }

  private static String withEra(StringBuilder out, LocalDate day) {
    return out.append(day.getYear() > 0 ? "" : " BC").toString();
  }

  private static String infinity(Object time) {
    return Times.infinitySign(time) > 0 ? "infinity" : "-infinity";
  }

  private static void pad(StringBuilder out, long value, int width) {
    long bound = 10;
    for (int digits = 1; digits < width; digits++, bound *= 10) {
      if (value < bound) {
        out.append('0');
      }
    }
    out.append(value);
  }
}
