package dev.belfry.sql.type;

import static dev.belfry.sql.error.Failure.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.error.Failure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text form of intervals: quantities with units, a clock time, and perhaps "ago". */
final class TextIntervals {
  private static final Pattern PART =
      Pattern.compile("\\s*+(?:([+-]?)(\\d{1,12}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d{1,9})?))?"
          + "|([+-]?(?:\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18}))\\s*+([a-z]*+))");
  private static final long SECOND = 1_000_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;
  private static final int DAYS_PER_MONTH = 30;

  private final String text;
  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal days = BigDecimal.ZERO;
  private BigDecimal micros = BigDecimal.ZERO;

  private TextIntervals(String text) {
    this.text = text;
  }

  static Interval parse(String text) {
    return new TextIntervals(text).read();
  }

  static String format(Interval interval) {
    StringBuilder out = new StringBuilder();
    boolean afterNegative = appendPart(out, interval.months() / 12, "year", false);
    afterNegative = appendPart(out, interval.months() % 12, "mon", afterNegative);
    afterNegative = appendPart(out, interval.days(), "day", afterNegative);
    if (interval.micros() != 0 || out.length() == 0) {
      out.append(interval.micros() < 0 ? "-" : afterNegative ? "+" : "");
      TimePrinter.appendClock(out, Math.abs(Math.max(interval.micros(), -Long.MAX_VALUE)));
    }
    return out.toString().trim();
  }

  /** Returns whether the last part that was written is negative. */
  private static boolean appendPart(
      StringBuilder out, int count, String unit, boolean afterNegative) {
    if (count == 0) {
      return afterNegative;
    }
    out.append(afterNegative && count > 0 ? "+" : "").append(count).append(' ').append(unit);
    out.append(count == 1 ? " " : "s ");
    return count < 0;
  }

  private Interval read() {
    String spelled = Ascii.toLowerCase(text.trim());
    boolean ago = spelled.endsWith(" ago");
    int end = ago ? spelled.length() - " ago".length() : spelled.length();
    Matcher part = PART.matcher(spelled);
    int at = spelled.startsWith("@") ? 1 : 0;
    do {
      if (!part.region(at, end).lookingAt()) {
        throw invalid();
      }
      if (part.group(2) != null) {
        addClock(part);
      } else {
        add(new BigDecimal(part.group(5)), part.group(6));
      }
      at = part.end();
    } while (at < end);
    return result(ago ? -1 : 1);
  }

  private void addClock(Matcher clock) {
    String sign = clock.group(1);
    add(new BigDecimal(sign + clock.group(2)), "h");
    add(new BigDecimal(sign + clock.group(3)), "m");
    add(new BigDecimal(sign + (clock.group(4) == null ? "0" : clock.group(4))), "s");
  }

  private void add(BigDecimal count, String unit) {
    switch (unit) {
      case "y", "yr", "yrs", "year", "years" ->
        months = months.add(times(count, 12).setScale(0, RoundingMode.HALF_EVEN));
      case "mon", "mons", "month", "months" -> months = months.add(count);
      case "w", "week", "weeks" -> days = days.add(times(count, 7));
      case "d", "day", "days" -> days = days.add(count);
      default -> micros = micros.add(times(count, microsPer(unit)));
    }
  }

  private long microsPer(String unit) {
    return switch (unit) {
      case "h", "hr", "hrs", "hour", "hours" -> HOUR;
      case "m", "min", "mins", "minute", "minutes" -> MINUTE;
      case "", "s", "sec", "secs", "second", "seconds" -> SECOND;
      case "ms", "msec", "msecs", "millisecond", "milliseconds" -> 1000;
      case "us", "usec", "usecs", "microsecond", "microseconds" -> 1;
      default -> throw invalid();
    };
  }

  /** A fraction of a month becomes days, and one of a day becomes time. */
  private Interval result(int sign) {
    BigDecimal allDays = days.add(times(months.remainder(BigDecimal.ONE), DAYS_PER_MONTH));
    BigDecimal allMicros = micros.add(times(allDays.remainder(BigDecimal.ONE), DAY));
    try {
      return new Interval(
          times(months, sign).toBigInteger().intValueExact(),
          times(allDays, sign).toBigInteger().intValueExact(),
          times(allMicros, sign).setScale(0, RoundingMode.HALF_EVEN).longValueExact());
    } catch (ArithmeticException overflow) {
      throw Failure.DATETIME_OUT_OF_RANGE.because("interval " + quote(text) + " is out of range");
    }
  }

  private static BigDecimal times(BigDecimal count, long factor) {
    return count.multiply(BigDecimal.valueOf(factor));
  }

  private BelfryException invalid() {
    return Failure.BAD_DATETIME.because(
        quote(text) + " is not a valid interval; spell it like 1 day 30 minutes");
  }
}
