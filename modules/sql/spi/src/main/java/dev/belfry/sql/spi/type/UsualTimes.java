package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.type.StoredType.isDigit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads the usual spellings of dates and times straight from their bytes, with no object made. */
final class UsualTimes {
  /** The result for any other spelling, which is left to {@link TimeParser}. */
  static final long UNUSUAL = Long.MIN_VALUE;

  private static final int DAY_LENGTH = "2024-02-29".length();
  private static final int TIME_LENGTH = "2024-02-29 13:45:00".length();
  private static final int MAX_OFFSET_HOURS = 15;
  private static final int MICROS_PER_SECOND = 1_000_000;

  /** From March of the year 0. */
  private static final int DAYS_BEFORE_1970 = 719_468;

  private UsualTimes() {}

  /** A value of a type of dates or timestamps; null for any other spelling. */
  static @Nullable Object parse(SqlType type, String text, ZoneId zone) {
    if (text.length() > 2 * TIME_LENGTH) {
      return null;
    }
    byte[] bytes = text.getBytes(UTF_8);
    long day = epochDay(bytes, 0, bytes.length);
    if (day != UNUSUAL) {
      return Times.convert(LocalDate.ofEpochDay(day), type, zone);
    }
    long micros = epochMicros(bytes, 0, bytes.length, type == Types.TIMESTAMPTZ ? zone : null);
    return micros == UNUSUAL || type == Types.DATE
        ? null
        : Times.convert(
            Instant.ofEpochSecond(micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * 1000),
            type,
            UTC);
  }

  static long epochDay(byte[] bytes, int start, int end) {
    return end - start == DAY_LENGTH ? epochDay(bytes, start) : UNUSUAL;
  }

  /**
   * A day, a time with seconds, up to six more digits, and perhaps an offset in hours.
   *
   * @param zone that of an instant that has no offset; null for a local time
   */
  static long epochMicros(byte[] bytes, int start, int end, @Nullable ZoneId zone) {
    if (end - start < TIME_LENGTH) {
      return UNUSUAL;
    }
    long day = epochDay(bytes, start);
    int second = secondOfDay(bytes, start + DAY_LENGTH);
    if (day == UNUSUAL || second < 0) {
      return UNUSUAL;
    }
    long micros = (day * 86_400 + second) * MICROS_PER_SECOND;
    int at = start + TIME_LENGTH;
    if (at < end && bytes[at] == '.') {
      at++;
      for (int unit = MICROS_PER_SECOND / 10;
          unit > 0 && at < end && isDigit(bytes[at]);
          unit /= 10) {
        micros += (long) (bytes[at++] - '0') * unit;
      }
    }
    if (zone == null) {
      return at == end ? micros : UNUSUAL;
    }
    if (at == end && zone instanceof ZoneOffset offset) {
      return micros - (long) offset.getTotalSeconds() * MICROS_PER_SECOND;
    }
    int hours = end - at == "+01".length() ? twoDigits(bytes, at + 1) : -1;
    if (hours < 0 || hours > MAX_OFFSET_HOURS || (bytes[at] != '+' && bytes[at] != '-')) {
      return UNUSUAL;
    }
    return micros - (bytes[at] == '+' ? hours : -hours) * 3600L * MICROS_PER_SECOND;
  }

  private static long epochDay(byte[] bytes, int at) {
    int century = twoDigits(bytes, at);
    int yearOfCentury = twoDigits(bytes, at + 2);
    int year = 100 * century + yearOfCentury;
    int month = twoDigits(bytes, at + 5);
    int day = twoDigits(bytes, at + 8);
    boolean valid = bytes[at + 4] == '-'
        && bytes[at + 7] == '-'
        && century >= 0
        && yearOfCentury >= 0
        && year > 0
        && month >= 1
        && month <= 12
        && day >= 1;
    int epochDay = firstDayOf(year, month) + day - 1;
    return valid && epochDay < firstDayOf(year, month + 1) ? epochDay : UNUSUAL;
  }

  /**
   * Counts years from March, so that a leap day comes last and needs no branch. With branches, data
   * in order of time would have the compiled code thrown away at each new month.
   */
  private static int firstDayOf(int year, int month) {
    int monthsFromMarch = 12 * year + month - 3;
    int years = monthsFromMarch / 12;
    int daysInYear = (153 * (monthsFromMarch % 12) + 2) / 5;
    return 365 * years + years / 4 - years / 100 + years / 400 + daysInYear - DAYS_BEFORE_1970;
  }

  /** Reads a space or a T, and a time; negative if that is not there. */
  private static int secondOfDay(byte[] bytes, int at) {
    int hour = twoDigits(bytes, at + 1);
    int minute = twoDigits(bytes, at + 4);
    int second = twoDigits(bytes, at + 7);
    boolean valid = (bytes[at] == ' ' || bytes[at] == 'T')
        && bytes[at + 3] == ':'
        && bytes[at + 6] == ':'
        && (hour | minute | second) >= 0
        && hour < 24
        && minute < 60
        && second < 60;
    return valid ? hour * 3600 + minute * 60 + second : -1;
  }

  /** Negative if they are not digits. */
  private static int twoDigits(byte[] bytes, int at) {
    return isDigit(bytes[at]) && isDigit(bytes[at + 1])
        ? 10 * (bytes[at] - '0') + (bytes[at + 1] - '0')
        : -1;
  }
}
