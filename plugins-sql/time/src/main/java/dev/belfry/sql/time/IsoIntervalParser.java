package dev.belfry.sql.time;

import static dev.belfry.sql.time.IntervalUnit.DAY;
import static dev.belfry.sql.time.IntervalUnit.HOUR;
import static dev.belfry.sql.time.IntervalUnit.MICROSECOND;
import static dev.belfry.sql.time.IntervalUnit.MINUTE;
import static dev.belfry.sql.time.IntervalUnit.MONTH;
import static dev.belfry.sql.time.IntervalUnit.SECOND;
import static dev.belfry.sql.time.IntervalUnit.WEEK;
import static dev.belfry.sql.time.IntervalUnit.YEAR;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a duration of ISO 8601. Its date and its time each come in one of three forms:
 * {@code P1Y2M3DT4H5M6S}, {@code P0001-02-03T04:05:06} or {@code P00010203T040506}.
 */
final class IsoIntervalParser {
  private static final String NUMBER = "(-?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)";
  private static final Pattern DESIGNATED = Pattern.compile(NUMBER + "([A-Z])");

  /** Above this a double no longer has every whole number. */
  private static final double MAX_QUANTITY = 1e15;

  /** The date or the time: its letters with their units, and its two forms without letters. */
  private record Half(String letters, List<IntervalUnit> units, Pattern packed, Pattern separated) {
    static Half of(String letters, List<IntervalUnit> units, String packed, char separator) {
      String more = "(?:" + separator + NUMBER + ")?";
      return new Half(
          letters, units, Pattern.compile(packed), Pattern.compile(NUMBER + more + more));
    }
  }

  private static final Half DATE =
      Half.of("YMDW", List.of(YEAR, MONTH, DAY, WEEK), "-?\\d{8}(\\.\\d*)?", '-');
  private static final Half TIME =
      Half.of("HMS", List.of(HOUR, MINUTE, SECOND), "-?\\d{6}(\\.\\d*)?", ':');

  private final String text;
  private final IntervalSum sum = new IntervalSum();

  private IsoIntervalParser(String text) {
    this.text = text;
  }

  static Interval parse(String text) {
    if (text.length() < 2) {
      throw IntervalParser.invalid(text);
    }
    IsoIntervalParser parser = new IsoIntervalParser(text);
    int time = text.indexOf('T');
    parser.read(text.substring(1, time < 0 ? text.length() : time), DATE);
    parser.read(time < 0 ? "" : text.substring(time + 1), TIME);
    return parser.sum.total();
  }

  private void read(String part, Half half) {
    Matcher separated = half.separated().matcher(part);
    if (half.packed().matcher(part).matches()) {
      readPacked(Double.parseDouble(part), half.units());
    } else if (separated.matches()) {
      for (int i = 0; i < 3 && separated.group(i + 1) != null; i++) {
        add(separated.group(i + 1), half.units().get(i));
      }
    } else {
      readDesignated(part, half);
    }
  }

  private void readPacked(double number, List<IntervalUnit> units) {
    long digits = (long) number;
    sum.add(digits / 10_000, 0, units.get(0));
    sum.add(digits / 100 % 100, 0, units.get(1));
    sum.add(digits % 100, 0, units.get(2));
    // As in PostgreSQL, a fraction of a packed time counts in microseconds.
    sum.add(0, number - (double) digits, units.get(2) == DAY ? DAY : MICROSECOND);
  }

  private void readDesignated(String part, Half half) {
    Matcher quantity = DESIGNATED.matcher(part);
    for (int at = 0; at < part.length(); at = quantity.end()) {
      boolean found = quantity.region(at, part.length()).lookingAt();
      int letter = found ? half.letters().indexOf(quantity.group(2)) : -1;
      if (letter < 0) {
        throw IntervalParser.invalid(text);
      }
      add(quantity.group(1), half.units().get(letter));
    }
  }

  private void add(String digits, IntervalUnit unit) {
    double number = Double.parseDouble(digits);
    if (Math.abs(number) > MAX_QUANTITY) {
      throw new ArithmeticException();
    }
    sum.add((long) number, number % 1, unit);
  }
}
