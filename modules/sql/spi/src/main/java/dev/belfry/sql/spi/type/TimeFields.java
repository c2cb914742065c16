package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.primitives.Ints;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fields that the text of a date or time has given so far. A bare number is whichever field
 * comes next, given those and the session's order.
 */
final class TimeFields {
  static final long MICROS_PER_DAY = 86_400_000_000L;

  /** What a text can give only once. */
  enum Part {
    YEAR,
    MONTH,
    DAY,
    CLOCK,
    ZONE,
    SUMMER,
    MERIDIEM,
    ERA,
    WEEKDAY
  }

  private static final Pattern CLOCK = Pattern.compile("(\\d+):(\\d*)(?::(\\d*))?(\\.\\d*)?");

  /** A year of two digits is in the century that puts it from 1970 to 2069. */
  private static final int FIRST_SHORT_YEAR = 1970;

  private final Set<Part> given = EnumSet.noneOf(Part.class);
  private final SqlType type;
  private final String text;
  private final TextStyle.Order order;
  private int year;
  private int month;
  private int day;
  private int dayOfYear;
  private @Nullable LocalDate wholeDate;
  private boolean shortYear;
  private boolean namedMonth;
  private boolean beforeChrist;
  private int hour;
  private int minute;
  private int second;
  private long micros;
  private boolean afternoon;

  TimeFields(SqlType type, String text, TextStyle.Order order) {
    this.type = type;
    this.text = text;
    this.order = order;
  }

  void give(Part... parts) {
    for (Part part : parts) {
      require(given.add(part));
    }
  }

  boolean has(Part part) {
    return given.contains(part);
  }

  boolean hasDate() {
    return has(Part.YEAR) && has(Part.MONTH) && has(Part.DAY);
  }

  boolean hasAnyOfDate() {
    return has(Part.YEAR) || has(Part.MONTH) || has(Part.DAY);
  }

  void setDate(LocalDate date) {
    give(Part.YEAR, Part.MONTH, Part.DAY);
    wholeDate = date;
  }

  void setClock(long microOfDay) {
    give(Part.CLOCK);
    micros = microOfDay;
  }

  void setEra(boolean isBeforeChrist) {
    give(Part.ERA);
    beforeChrist = isBeforeChrist;
  }

  void setMeridiem(boolean isAfternoon) {
    give(Part.MERIDIEM);
    afternoon = isAfternoon;
  }
  /** A number that was taken for the month turns out to be the day. */
  void setNamedMonth(int number) {
    if (has(Part.MONTH) && !namedMonth && !has(Part.DAY) && month >= 1 && month <= 31) {
      give(Part.DAY);
      day = month;
    } else {
      give(Part.MONTH);
    }
    namedMonth = true;
    month = number;
  }
  /** Reads a whole date with separators, such as {@code 8-jan-1999} or {@code 1999.008}. */
  void readDate(String date) {
    List<String> numbers = new ArrayList<>();
    require(!date.matches(".*(--|//|\\.\\.)"));
    for (String piece : date.split("[^a-z\\d]+|(?<=\\d)(?=[a-z])|(?<=[a-z])(?=\\d)", -1)) {
      if (MonthNames.month(piece) > 0) {
        require(!has(Part.MONTH));
        setNamedMonth(MonthNames.month(piece));
      } else if (!piece.isEmpty()) {
        require(StoredType.isDigit(piece.charAt(0)));
        numbers.add(piece);
      }
    }
    numbers.forEach(this::readNumber);
    require(hasDate() && given.size() == (has(Part.ZONE) ? 4 : 3));
  }
  /** Two numbers are hours and minutes, unless the last has a fraction. */
  void readClock(String clock) {
    Matcher parts = CLOCK.matcher(clock);
    require(parts.matches());
    give(Part.CLOCK);
    boolean lacksHours = parts.group(3) == null && parts.group(4) != null;
    hour = lacksHours ? 0 : integer(parts.group(1));
    minute = integer(parts.group(lacksHours ? 1 : 2));
    second =
        lacksHours ? integer(parts.group(2)) : parts.group(3) == null ? 0 : integer(parts.group(3));
    micros = parts.group(4) == null ? 0 : microsOf(parts.group(4));
    checkClock();
  }

  void readNumber(String number) {
    int point = number.indexOf('.');
    if (point > 2 || hasDate()) {
      readPackedClock(number);
      return;
    }
    require(point != 0);
    String digits = point < 0 ? number : number.substring(0, point);
    micros = point < 0 ? micros : microsOf(number.substring(point));
    int value = integer(digits);
    boolean onlyYear = has(Part.YEAR) && !has(Part.MONTH) && !has(Part.DAY);
    if (onlyYear && number.length() == 3 && value >= 1 && value <= 366) {
      give(Part.MONTH, Part.DAY);
      dayOfYear = value;
      return;
    }
    Part part = nextPart(number.length() >= 3);
    give(part);
    if (part == Part.YEAR) {
      year = value;
      shortYear = number.length() <= 2;
    } else if (part == Part.MONTH) {
      month = value;
    } else if (namedMonth && shortYear && number.length() >= 3) {
      day = year;
      year = value;
      shortYear = false;
    } else {
      day = value;
    }
  }
  /** Reads digits without separators: the date if that is still wanted, and otherwise the time. */
  void readPacked(String number) {
    int length = number.length();
    if (hasDate() || length < 6 || number.contains(".")) {
      readPackedClock(number);
      return;
    }
    give(Part.YEAR, Part.MONTH, Part.DAY);
    year = integer(number.substring(0, length - 4));
    month = integer(number.substring(length - 4, length - 2));
    day = integer(number.substring(length - 2));
    shortYear = length == 6;
  }

  void readPackedClock(String number) {
    require(number.matches("(\\d{4}|\\d{6})(\\.\\d*)?"));
    int point = number.contains(".") ? number.indexOf('.') : number.length();
    give(Part.CLOCK);
    hour = integer(number.substring(0, 2));
    minute = integer(number.substring(2, 4));
    second = integer(number.substring(4, point));
    micros = microsOf(number.substring(point));
    checkClock();
  }

  LocalDate date() {
    if (wholeDate != null) {
      return wholeDate;
    }
    int fullYear = beforeChrist
        ? 1 - year
        : shortYear ? FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100) : year;
    boolean badYear = has(Part.YEAR) && year == 0 && (beforeChrist || !shortYear);
    if (badYear
        || (dayOfYear == 0
            && ((has(Part.MONTH) && (month < 1 || month > 12))
                || (has(Part.DAY) && (day < 1 || day > 31))))) {
      throw outOfRange();
    }
    require(hasDate());
    try {
      return dayOfYear > 0
          ? LocalDate.of(fullYear, 1, 1).plusDays(dayOfYear - 1)
          : LocalDate.of(fullYear, month, day);
    } catch (DateTimeException e) {
      throw outOfRange();
    }
  }

  long microOfDay() {
    if (has(Part.MERIDIEM) && hour > 12) {
      throw outOfRange();
    }
    long hours = has(Part.MERIDIEM) ? hour % 12 + (afternoon ? 12 : 0) : hour;
    return ((hours * 60 + minute) * 60 + second) * 1_000_000 + micros;
  }

  int integer(String digits) {
    Integer value = digits.isEmpty() ? Integer.valueOf(0) : Ints.tryParse(digits);
    if (value == null) {
      throw outOfRange();
    }
    return value;
  }

  void require(boolean wellFormed) {
    if (!wellFormed) {
      throw invalid();
    }
  }

  BelfryException invalid() {
    return SqlError.BAD_DATETIME.because(
        quote(text) + " is not a valid " + type + "; spell it like 2024-02-29 13:45:00");
  }

  private Part nextPart(boolean isLong) {
    boolean yearFirst = isLong || order == TextStyle.Order.YMD;
    if (!hasAnyOfDate()) {
      return yearFirst ? Part.YEAR : order == TextStyle.Order.DMY ? Part.DAY : Part.MONTH;
    }
    if (!has(Part.MONTH)) {
      return Part.MONTH;
    }
    return has(Part.DAY) || (!has(Part.YEAR) && namedMonth && yearFirst) ? Part.YEAR : Part.DAY;
  }

  private void checkClock() {
    if (hour > 24 || minute > 59 || second > 60 || microOfDay() > MICROS_PER_DAY) {
      throw outOfRange();
    }
  }

  private static long microsOf(String fraction) {
    return (long) Math.rint(Double.parseDouble("0" + fraction) * 1e6);
  }

  BelfryException outOfRange() {
    return SqlError.DATETIME_OUT_OF_RANGE.because("a field of " + quote(text) + " is out of range");
  }
}
