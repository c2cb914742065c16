package dev.belfry.shell.text;

import dev.belfry.shell.text.Notation.DateOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times. Each method returns null for a text that is not one. */
final class Dates {
  private static final int MAX_CHARS = 80;

  /** Two-digit years mean 1969 to 2068, as in POSIX. */
  private static final int PIVOT_YEAR = 69;

  private static final Pattern DATE_AND_TIME = Pattern.compile(
      "(?<date>.+?)(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)"
          + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
          + "(?:[ \u202f]?(?<half>[AP])M)? ?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?",
      Pattern.CASE_INSENSITIVE);
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4}|[-+]\\d{4,7})([-/.])(\\d\\d?)\\2(\\d\\d?)");
  private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)");
  private static final Pattern NAMED_MONTH = Pattern.compile(
      "(?:[A-Za-z]{3,9}, )?(?:(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[- ](?<month>[A-Za-z]{3,9})\\.?"
          + "|(?<month2>[A-Za-z]{3,9})\\.?[- ](?<day2>\\d\\d?)(?:st|nd|rd|th)?)"
          + ",?[- ](?<year>\\d{4}|\\d\\d)");

  private Dates() {}

  static @Nullable LocalDate date(String text, Notation notation) {
    try {
      return text.length() > MAX_CHARS
          ? null
          : infinityOr(text, LocalDate.MIN, LocalDate.MAX, day(text, notation));
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  static @Nullable LocalDateTime timestamp(String text, Notation notation) {
    Object read = moment(text, notation);
    return infinityOr(
        text,
        LocalDateTime.MIN,
        LocalDateTime.MAX,
        read instanceof LocalDateTime local ? local : null);
  }

  /** A time without a zone is UTC, unless the type is a guess. */
  static @Nullable Instant instant(String text, Notation notation) {
    Object read = moment(text, notation);
    if (read instanceof LocalDateTime local && !notation.guessing()) {
      return local.toInstant(ZoneOffset.UTC);
    }
    return infinityOr(text, Instant.MIN, Instant.MAX, read instanceof Instant time ? time : null);
  }

  private static <T> @Nullable T infinityOr(String text, T min, T max, @Nullable T finite) {
    if (finite != null) {
      return finite;
    }
    if (text.equalsIgnoreCase("infinity")) {
      return max;
    }
    return text.equalsIgnoreCase("-infinity") ? min : null;
  }

  /** An {@code Instant} if the text has a zone, and otherwise a {@code LocalDateTime}. */
  private static @Nullable Object moment(String text, Notation notation) {
    try {
      if (isIso(text, "0000-00-00 00:00:00")) {
        return LocalDateTime.of(
            digits(text, 0, 4),
            digits(text, 5, 7),
            digits(text, 8, 10),
            digits(text, 11, 13),
            digits(text, 14, 16),
            digits(text, 17, 19));
      }
      if (text.length() > MAX_CHARS) {
        return null;
      }
      Matcher parts = DATE_AND_TIME.matcher(text);
      boolean timed = parts.matches();
      LocalDate day = day(timed ? parts.group("date") : text, notation);
      LocalTime time = timed ? time(parts, notation) : LocalTime.MIDNIGHT;
      if (day == null || time == null) {
        return null;
      }
      String zone = timed ? parts.group("zone") : null;
      if (zone == null) {
        return day.atTime(time);
      }
      return day.atTime(time)
          .toInstant(Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
    } catch (DateTimeException noSuchTime) {
      return null;
    }
  }

  private static @Nullable LocalTime time(Matcher parts, Notation notation) {
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
    }
    String second = parts.group("second");
    String fraction = parts.group("fraction");
    int nanos = fraction == null ? 0 : digits(fraction + "00000000", 0, 9);
    if (notation.guessing() && nanos % 1000 != 0) {
      return null; // a column keeps microseconds only
    }
    return LocalTime.of(
        hour,
        Integer.parseInt(parts.group("minute")),
        second == null ? 0 : Integer.parseInt(second),
        nanos);
  }

  private static @Nullable LocalDate day(String text, Notation notation) {
    if (isIso(text, "0000-00-00")) {
      return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
    }
    Matcher parts = YEAR_FIRST.matcher(text);
    if (parts.matches()) {
      return LocalDate.of(number(parts, 1), number(parts, 3), number(parts, 4));
    }
    if (parts.usePattern(YEAR_LAST).matches()) {
      return numbered(parts, notation);
    }
    if (parts.usePattern(NAMED_MONTH).matches()) {
      return named(parts, notation);
    }
    if (!notation.guessing() && parts.usePattern(COMPACT).matches()) {
      return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    }
    return null;
  }

  private static @Nullable LocalDate numbered(Matcher parts, Notation notation) {
    DateOrder order = notation.dateOrder();
    String last = parts.group(4);
    if (order == null || (last.length() == 2 && notation.guessing())) {
      return null;
    }
    return switch (order) {
      case DMY -> LocalDate.of(year(last), number(parts, 3), number(parts, 1));
      // Nobody puts the month first between points.
      case MDY ->
        notation.guessing() && parts.group(2).equals(".")
            ? null
            : LocalDate.of(year(last), number(parts, 1), number(parts, 3));
      case YMD -> LocalDate.of(year(parts.group(1)), number(parts, 3), number(parts, 4));
    };
  }

  private static @Nullable LocalDate named(Matcher parts, Notation notation) {
    boolean dayFirst = parts.group("day") != null;
    String name = parts.group(dayFirst ? "month" : "month2").toUpperCase(Locale.ROOT);
    String year = parts.group("year");
    if (year.length() == 2 && (notation.guessing() || notation.dateOrder() == null)) {
      return null;
    }
    String day = parts.group(dayFirst ? "day" : "day2");
    boolean yearFirst = notation.dateOrder() == DateOrder.YMD && year.length() == 2;
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        return LocalDate.of(
            year(yearFirst ? day : year), month, Integer.parseInt(yearFirst ? year : day));
      }
    }
    return null;
  }

  private static int year(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() > 2 ? year : year + (year < PIVOT_YEAR ? 2000 : 1900);
  }

  /** Whether the text has a digit for each 0 of the shape, and its other characters. */
  private static boolean isIso(String text, String shape) {
    if (text.length() != shape.length()) {
      return false;
    }
    for (int i = 0; i < shape.length(); i++) {
      char c = text.charAt(i);
      char wanted = shape.charAt(i);
      if (wanted == '0' ? c < '0' || c > '9' : c != wanted && !(wanted == ' ' && c == 'T')) {
        return false;
      }
    }
    return true;
  }

  private static int digits(String text, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = value * 10 + text.charAt(i) - '0';
    }
    return value;
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }
}
