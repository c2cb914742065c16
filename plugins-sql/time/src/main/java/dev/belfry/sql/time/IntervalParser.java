package dev.belfry.sql.time;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.time.IntervalUnit.DAY;
import static dev.belfry.sql.time.IntervalUnit.HOUR;
import static dev.belfry.sql.time.IntervalUnit.MICROSECOND;
import static dev.belfry.sql.time.IntervalUnit.MILLISECOND;
import static dev.belfry.sql.time.IntervalUnit.MINUTE;
import static dev.belfry.sql.time.IntervalUnit.MONTH;
import static dev.belfry.sql.time.IntervalUnit.SECOND;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TextStyle;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads an interval of quantities with units ({@code 1 day 2.5 hours ago}) or in the SQL standard's
 * forms ({@code 1-2}, {@code 3 04:05:06}). It reads from the right, because what follows a number
 * gives it its unit.
 */
final class IntervalParser {
  /** No valid text is longer, unless it is padded. */
  private static final int MAX_CHARS = 1000;

  /**
   * A word, or what starts like a number, each after any spaces and idle punctuation. Only the
   * shortest units may touch the next number, as in {@code 1h30m}.
   */
  private static final Pattern PIECE = Pattern.compile("[\\s\\p{Punct}&&[^-+.]]*+"
      + "([a-z]++(?![-+./\\d])|(?:[dhmsy]|mon|dec)(?=[+\\d])"
      + "|[-+]\\s*+\\d[-\\d:.]*+|\\d++:[\\d:.]*+|\\d++-\\d++(?!-)"
      + "|\\d++\\.(?![a-z\\d.])|\\d*+\\.\\d++(?!\\.)|\\d++(?![-./])|\\z)");

  /** What a positive interval is printed and stored as, which is read far more quickly. */
  private static final Pattern USUAL =
      Pattern.compile("(?:(\\d{1,8}+) years?+(?: |$))?+(?:(\\d{1,8}+) mons?+(?: |$))?+"
          + "(?:(\\d{1,8}+) days?+(?: |$))?+(?:(\\d{2,8}+):([0-5]\\d):([0-5]\\d)(\\.\\d{1,6}+)?)?");

  private static final Pattern INFINITY = Pattern.compile("(?i)[\\s@]*+[-+]?\\s*+infinity\\s*+");
  private static final Pattern QUANTITY = Pattern.compile("([-+]?)(\\d*)(?:-(\\d+)|(\\.\\d*))?");
  private static final Pattern CLOCK =
      Pattern.compile("([-+]?)(\\d+):(\\d+)(?::(\\d+))?(\\.\\d*)?");

  private final String text;
  private final IntervalFields fields;
  private final IntervalSum sum = new IntervalSum();
  private final Set<IntervalUnit> given = EnumSet.noneOf(IntervalUnit.class);

  /** The unit of the next number to the left. */
  private IntervalUnit unit;

  private IntervalParser(String text, IntervalFields fields) {
    this.text = text;
    this.fields = fields;
    this.unit = fields.least;
  }

  static Interval parse(String text, int modifier, TextStyle style) {
    if (text.length() > MAX_CHARS) {
      throw invalid(text);
    }
    Matcher usual = USUAL.matcher(text);
    if (!text.isEmpty() && usual.matches()) {
      long seconds = (number(usual, 4) * 60 + number(usual, 5)) * 60 + number(usual, 6);
      return Interval.finite(
          12 * number(usual, 1) + number(usual, 2),
          number(usual, 3),
          seconds * Interval.MICROS_PER_SECOND + (long) Math.rint(fractionOf(usual) * 1e6));
    }
    if (INFINITY.matcher(text).matches()) {
      return Interval.infinity(text.contains("-") ? -1 : 1);
    }
    try {
      return text.startsWith("P")
          ? IsoIntervalParser.parse(text)
          : new IntervalParser(text, IntervalFields.of(modifier)).read(style);
    } catch (ArithmeticException | NumberFormatException overflow) {
      throw outOfRange(text);
    }
  }

  static BelfryException invalid(String text) {
    return SqlError.BAD_DATETIME.because(
        quote(text) + " is not a valid interval; spell it like 1 day 30 minutes");
  }

  private Interval read(TextStyle style) {
    List<String> pieces = pieces();
    if (style.intervals() == TextStyle.Intervals.SQL_STANDARD) {
      spreadLeadingMinus(pieces);
    }
    int end = pieces.size() - (pieces.lastIndexOf("ago") == pieces.size() - 1 ? 1 : 0);
    boolean awaitsNumber = false;
    for (int at = end - 1; at >= 0; at--) {
      String piece = pieces.get(at);
      boolean isWord = Ascii.isLowerCase(piece.charAt(0));
      if (isWord && awaitsNumber) {
        throw invalid(text);
      } else if (isWord) {
        unit = IntervalUnit.named(piece).orElseThrow(() -> invalid(text));
      } else if (piece.indexOf(':') >= 0) {
        readClock(piece);
      } else {
        readQuantity(piece, at + 1 == end && end < pieces.size());
      }
      awaitsNumber = isWord;
    }
    if (awaitsNumber || given.isEmpty()) {
      throw invalid(text);
    }
    if (end < pieces.size()) {
      sum.negate();
    }
    return sum.total();
  }

  /** In the standard, a minus before the first field is that of all, unless another has a sign. */
  private static void spreadLeadingMinus(List<String> pieces) {
    if (!pieces.isEmpty()
        && pieces.get(0).startsWith("-")
        && pieces.stream().skip(1).noneMatch(piece -> piece.matches("[-+].*"))) {
      pieces.replaceAll(piece -> piece.matches("[\\d.].*") ? "-" + piece : piece);
    }
  }

  private List<String> pieces() {
    String spelled = Ascii.toLowerCase(text);

    List<String> pieces = new ArrayList<>();
    Matcher piece = PIECE.matcher(spelled);
    for (int at = 0; at < spelled.length(); at = piece.end()) {
      if (!piece.region(at, spelled.length()).lookingAt()) {
        throw invalid(text);
      }
      if (!piece.group(1).isEmpty()) {
        pieces.add(CharMatcher.whitespace().removeFrom(piece.group(1)));
      }
    }
    return pieces;
  }

  private void readQuantity(String piece, boolean beforeAgo) {
    Matcher parts = QUANTITY.matcher(piece);
    if (!parts.matches() || (beforeAgo && parts.group(3) == null)) {
      throw invalid(text);
    }
    int sign = parts.group(1).equals("-") ? -1 : 1;
    long whole = Long.parseLong(parts.group(1) + "0" + parts.group(2));
    double fraction = sign * fractionOf(parts);
    if (parts.group(3) != null) {
      int months = Integer.parseInt(parts.group(3));
      if (months > 11) {
        throw outOfRange(text);
      }
      whole = Math.addExact(Math.multiplyExact(whole, 12), sign * (long) months);
      unit = MONTH;
    }
    sum.add(whole, fraction, unit);
    give(unit);
    if (unit == SECOND && fraction != 0) {
      give(MILLISECOND, MICROSECOND);
    }
    unit = unit == HOUR ? DAY : unit;
  }

  /**
   * Two numbers are hours and minutes, unless a fraction or the type makes the last one seconds.
   */
  private void readClock(String piece) {
    Matcher parts = CLOCK.matcher(piece);
    // PostgreSQL would drop the time that a fraction of a day to the right has given.
    if (!parts.matches() || sum.hasTime()) {
      throw invalid(text);
    }
    boolean hasSeconds = parts.group(4) != null;
    boolean lacksHours =
        !hasSeconds && (parts.group(5) != null || fields == IntervalFields.MINUTE_TO_SECOND);
    long hours = lacksHours ? 0 : Long.parseLong(parts.group(2));
    int minutes = Integer.parseInt(parts.group(lacksHours ? 2 : 3));
    int seconds = hasSeconds || lacksHours ? Integer.parseInt(parts.group(hasSeconds ? 4 : 3)) : 0;
    if (minutes > 59 || seconds > 60) {
      throw outOfRange(text);
    }
    long sign = parts.group(1).equals("-") ? -1 : 1;
    sum.add(sign * hours, 0, HOUR);
    sum.add(sign * (minutes * 60L + seconds), 0, SECOND);
    sum.add(sign * (long) Math.rint(fractionOf(parts) * 1e6), 0, MICROSECOND);
    give(HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND);
    unit = DAY;
  }

  private void give(IntervalUnit... units) {
    for (IntervalUnit one : units) {
      if (!given.add(one)) {
        throw SqlError.BAD_DATETIME.because(
            "interval %s gives the field %s twice".formatted(quote(text), one));
      }
    }
  }

  private static long number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
  }

  /** The last group, which is a point and any digits. */
  private static double fractionOf(Matcher parts) {
    String fraction = parts.group(parts.groupCount());
    return fraction == null ? 0 : Double.parseDouble("0" + fraction);
  }

  private static BelfryException outOfRange(String text) {
    return SqlError.INTERVAL_OVERFLOW.because(
        "a field of interval " + quote(text) + " is out of range");
  }
}
