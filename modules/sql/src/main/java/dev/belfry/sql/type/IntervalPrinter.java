package dev.belfry.sql.type;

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
      TimePrinter.appendClock(out, Math.abs(interval.micros()));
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
}
