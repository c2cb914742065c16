package dev.belfry.sql.copy;

import dev.belfry.api.Loader;
import dev.belfry.sql.type.SqlType;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Reads one column's text into a load's draft. The usual spellings are read straight from their
 * bytes. Whatever else comes, every error included, is left to {@link SqlType#parse}.
 */
final class TextField implements FieldReader {
  /** So many digits cannot overflow. */
  private static final int MAX_INTEGER_DIGITS = 18;

  /** So many digits, and each power of ten up to theirs, are exact as doubles. */
  private static final int MAX_FLOAT_DIGITS = 15;

  private static final int DAY_LENGTH = "2024-02-29".length();
  private static final int TIME_LENGTH = "2024-02-29 13:45:00".length();
  private static final int MAX_OFFSET_HOURS = 15;
  private static final int MICROS_PER_SECOND = 1_000_000;

  /** From March of the year 0. */
  private static final int DAYS_BEFORE_1970 = 719_468;

  private static final long NO_DAY = Long.MIN_VALUE;

  private final Loader.Draft draft;
  private final int position;
  private final SqlType type;
  private final ZoneId zone;

  TextField(Loader.Draft draft, int position, SqlType type, ZoneId zone) {
    this.draft = draft;
    this.position = position;
    this.type = type;
    this.zone = zone.normalized();
  }

  @Override
  public void read(byte[] bytes, int offset, int length) {
    int end = offset + length;
    boolean done = switch (type) {
      case INT2 -> readInteger(bytes, offset, end, Short.MAX_VALUE);
      case INT4 -> readInteger(bytes, offset, end, Integer.MAX_VALUE);
      case INT8 -> readInteger(bytes, offset, end, Long.MAX_VALUE);
      case FLOAT8 -> readFloat(bytes, offset, end);
      case TEXT, VARCHAR -> readText(bytes, offset, end);
      case DATE -> readDate(bytes, offset, end);
      case TIMESTAMP, TIMESTAMPTZ -> readTime(bytes, offset, end);
      default -> false;
    };
    if (!done) {
      draft.set(position, type.parse(bytes, offset, length, zone));
    }
  }

  private boolean readInteger(byte[] bytes, int start, int end, long max) {
    boolean negative = start < end && bytes[start] == '-';
    int first = negative ? start + 1 : start;
    if (first == end || end - first > MAX_INTEGER_DIGITS) {
      return false;
    }
    long value = 0;
    for (int at = first; at < end; at++) {
      if (!isDigit(bytes[at])) {
        return false;
      }
      value = value * 10 + (bytes[at] - '0');
    }
    if (value > max) {
      return false;
    }
    draft.setLong(position, negative ? -value : value);
    return true;
  }

  /** One division of two exact doubles rounds as reading the decimal does. */
  private boolean readFloat(byte[] bytes, int start, int end) {
    boolean negative = start < end && bytes[start] == '-';
    long value = 0;
    long divisor = 1;
    int digits = 0;
    boolean fraction = false;
    for (int at = negative ? start + 1 : start; at < end; at++) {
      if (isDigit(bytes[at]) && ++digits <= MAX_FLOAT_DIGITS) {
        value = value * 10 + (bytes[at] - '0');
        divisor *= fraction ? 10 : 1;
      } else if (bytes[at] == '.' && !fraction) {
        fraction = true;
      } else {
        return false;
      }
    }
    if (digits == 0) {
      return false;
    }
    double magnitude = (double) value / (double) divisor;
    draft.setDouble(position, negative ? -magnitude : magnitude);
    return true;
  }

  private boolean readText(byte[] bytes, int start, int end) {
    for (int at = start; at < end; at++) {
      if (bytes[at] == 0) {
        return false;
      }
    }
    draft.setUtf8(position, bytes, start, end - start);
    return true;
  }

  private boolean readDate(byte[] bytes, int start, int end) {
    long day = end - start == DAY_LENGTH ? epochDay(bytes, start) : NO_DAY;
    if (day == NO_DAY) {
      return false;
    }
    draft.set(position, LocalDate.ofEpochDay(day));
    return true;
  }

  /** A day, a time with seconds, up to six more digits, and perhaps an offset in hours. */
  private boolean readTime(byte[] bytes, int start, int end) {
    if (end - start < TIME_LENGTH) {
      return false;
    }
    long day = epochDay(bytes, start);
    int second = secondOfDay(bytes, start + DAY_LENGTH);
    if (day == NO_DAY || second < 0) {
      return false;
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
    if (type == SqlType.TIMESTAMPTZ && at == end && zone instanceof ZoneOffset offset) {
      micros -= (long) offset.getTotalSeconds() * MICROS_PER_SECOND;
    } else if (type == SqlType.TIMESTAMPTZ) {
      int hours = end - at == "+01".length() ? twoDigits(bytes, at + 1) : -1;
      if (hours < 0 || hours > MAX_OFFSET_HOURS || (bytes[at] != '+' && bytes[at] != '-')) {
        return false;
      }
      micros -= (bytes[at] == '+' ? hours : -hours) * 3600L * MICROS_PER_SECOND;
    } else if (at < end) {
      return false;
    }
    draft.setMicros(position, micros);
    return true;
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
    return valid && epochDay < firstDayOf(year, month + 1) ? epochDay : NO_DAY;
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

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
