package dev.belfry.sql.spi.type;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A zone as POSIX spells it, such as {@code CET-1CEST,M3.5.0,M10.5.0/3}. Its offsets count
 * westwards. Java has no {@link ZoneId} for rules of one's own, so one with summer time only gives
 * its offset at some time.
 */
record PosixZone(ZoneOffset standard, ZoneOffset summer, String start, String end) {
  private static final String CLOCK = "[+-]?\\d{1,3}(?::[0-5]?\\d){0,2}+";
  private static final String CHANGE =
      "(?:M(?:1[0-2]|[1-9])\\.[1-5]\\.[0-6]|J?(?:36[0-5]|3[0-5]\\d|[12]?\\d?\\d))(?:/" + CLOCK
          + ")?";
  private static final Pattern SPELLING = Pattern.compile("(?i)(?:<[^>]*+>|[^-+,\\d]*+)(" + CLOCK
      + ")" + "(?:(<[^>]++>|[a-z]++)(" + CLOCK + ")?(?:,(" + CHANGE + "),(" + CHANGE + "))?)?");

  /** Without rules of its own, a zone changes when the United States do. */
  static Optional<PosixZone> of(String name) {
    Matcher parts = SPELLING.matcher(Ascii.toUpperCase(name));
    if (!parts.matches()) {
      return Optional.empty();
    }
    int standard = -seconds(parts.group(1));
    int summer = parts.group(2) == null
        ? standard
        : parts.group(3) == null ? standard + 3600 : -seconds(parts.group(3));
    if (Math.max(Math.abs(standard), Math.abs(summer)) > ZoneOffset.MAX.getTotalSeconds()) {
      return Optional.empty();
    }
    return Optional.of(new PosixZone(
        ZoneOffset.ofTotalSeconds(standard),
        ZoneOffset.ofTotalSeconds(summer),
        Objects.requireNonNullElse(parts.group(4), "M3.2.0"),
        Objects.requireNonNullElse(parts.group(5), "M11.1.0")));
  }

  boolean isFixed() {
    return standard.equals(summer);
  }

  ZoneOffset offsetAt(Instant at) {
    int year = at.atOffset(standard).getYear();
    Instant from = change(start, year).toInstant(standard);
    Instant to = change(end, year).toInstant(summer);
    boolean between = at.isBefore(from) != at.isBefore(to);
    return between == from.isBefore(to) ? summer : standard;
  }
  /** A time that is skipped or comes twice gets the lesser offset, as in a region. */
  ZoneOffset offsetAt(LocalDateTime at) {
    ZoneOffset first = offsetAt(at.toInstant(standard));
    ZoneOffset second = offsetAt(at.toInstant(summer));
    return first.getTotalSeconds() < second.getTotalSeconds() ? first : second;
  }
  /** A weekday of a month's n-th or last week, a day from 1 without leap days, or a day from 0. */
  private static LocalDateTime change(String rule, int year) {
    List<String> halves = Splitter.on('/').splitToList(rule);
    int[] numbers = Splitter.on('.')
        .splitToStream(halves.get(0).replaceFirst("[JM]", ""))
        .mapToInt(Integer::parseInt)
        .toArray();
    LocalDate day = LocalDate.of(year, 1, 1);
    if (rule.startsWith("M")) {
      day = day.withMonth(numbers[0])
          .with(TemporalAdjusters.dayOfWeekInMonth(
              numbers[1] == 5 ? -1 : numbers[1], DayOfWeek.SUNDAY.plus(numbers[2])));
    } else {
      day = day.plusDays(
          rule.startsWith("J") && (numbers[0] < 60 || !day.isLeapYear())
              ? numbers[0] - 1
              : numbers[0]);
    }
    return day.atStartOfDay().plusSeconds(seconds(halves.size() == 1 ? "2" : halves.get(1)));
  }

  private static int seconds(String clock) {
    int seconds = 0;
    int unit = 3600;
    for (String part : Splitter.on(':').split(clock)) {
      seconds += unit * Math.abs(Integer.parseInt(part));
      unit /= 60;
    }
    return clock.startsWith("-") ? -seconds : seconds;
  }
}
