package dev.belfry.sql.time;

import java.math.BigDecimal;
import java.util.Locale;

/** Writes intervals in the style {@code 1 year 2 mons 3 days 04:05:06}. */
final class IntervalPrinter {
  private IntervalPrinter() {}

  static String format(Interval interval) {
    StringBuilder out = new StringBuilder();
    boolean afterNegative = appendPart(out, interval.months() / 12, "year", false);
    afterNegative = appendPart(out, interval.months() % 12, "mon", afterNegative);
    afterNegative = appendPart(out, interval.days(), "day", afterNegative);
    if (interval.micros() != 0 || out.length() == 0) {
      out.append(interval.micros() < 0 ? "-" : afterNegative ? "+" : "");
      appendClock(out, interval.micros());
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

  /** Without the sign. The hours may pass 23. */
  private static void appendClock(StringBuilder out, long micros) {
    long seconds = Math.abs(micros / 1_000_000);
    long fraction = Math.abs(micros % 1_000_000);
    out.append(String.format(
        Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60));
    if (fraction != 0) {
      out.append(
          BigDecimal.valueOf(fraction, 6).stripTrailingZeros().toPlainString().substring(1));
    }
  }
}
