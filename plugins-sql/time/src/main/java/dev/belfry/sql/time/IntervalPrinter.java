package dev.belfry.sql.time;

import dev.belfry.sql.spi.type.TextStyle;
import dev.belfry.sql.spi.type.TimePrinter;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Writes an interval in each of PostgreSQL's styles. */
record IntervalPrinter(long years, long months, long days, long hours, long minutes, long micros) {
  static String format(Interval span, TextStyle.Intervals style) {
    if (span.infinitySign() != 0) {
      return span.infinitySign() > 0 ? "infinity" : "-infinity";
    }
    IntervalPrinter printer = new IntervalPrinter(
        span.months() / 12,
        span.months() % 12,
        span.days(),
        span.micros() / Interval.MICROS_PER_HOUR,
        span.micros() / Interval.MICROS_PER_MINUTE % 60,
        span.micros() % Interval.MICROS_PER_MINUTE);
    return switch (style) {
      case POSTGRES -> printer.usual();
      case POSTGRES_VERBOSE -> printer.verbose();
      case SQL_STANDARD -> printer.standard();
      case ISO_8601 -> printer.iso();
    };
  }
  /** {@code 1 year 2 mons -3 days +04:05:06} */
  private String usual() {
    StringJoiner out = new StringJoiner(" ");
    long[] counts = {years, months, days};
    List<String> units = List.of(" year", " mon", " day");
    boolean afterNegative = false;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        out.add((afterNegative && counts[i] > 0 ? "+" : "")
            + counts[i]
            + units.get(i)
            + (counts[i] == 1 ? "" : "s"));
        afterNegative = counts[i] < 0;
      }
    }
    if (timeSign() != 0 || out.length() == 0) {
      out.add((timeSign() < 0 ? "-" : afterNegative ? "+" : "")
          + (Math.abs(hours) < 10 ? "0" : "")
          + clock());
    }
    return out.toString();
  }
  /** {@code @ 1 year 2 mons 3 days 4 hours 5 mins 6 secs ago} */
  private String verbose() {
    long[] counts = {years, months, days, hours, minutes, micros};
    List<String> units = List.of(" year", " mon", " day", " hour", " min", " sec");
    int sign = Long.signum(
        Arrays.stream(counts).filter(count -> count != 0).findFirst().orElse(0));
    StringBuilder out = new StringBuilder(sign == 0 ? "@ 0" : "@");
    for (int i = 0; i < counts.length; i++) {
      boolean isSeconds = i == counts.length - 1;
      String count = isSeconds ? seconds(sign * micros) : Long.toString(sign * counts[i]);
      if (counts[i] != 0) {
        out.append(' ')
            .append(count)
            .append(units.get(i))
            .append(count.equals("1") || (isSeconds && count.equals("-1")) ? "" : "s");
      }
    }
    return out.append(sign < 0 ? " ago" : "").toString();
  }
  /** {@code 1-2} or {@code 3 4:05:06}; what the standard cannot spell has three signed parts. */
  private String standard() {
    boolean negative = years < 0 || months < 0 || days < 0 || timeSign() < 0;
    boolean positive = years > 0 || months > 0 || days > 0 || timeSign() > 0;
    boolean hasMonths = years != 0 || months != 0;
    String yearMonth = Math.abs(years) + "-" + Math.abs(months);
    if ((negative && positive) || (hasMonths && (days != 0 || timeSign() != 0))) {
      return signOf(years + months) + yearMonth + " " + signOf(days) + Math.abs(days) + " "
          + signOf(timeSign()) + clock();
    }
    if (!negative && !positive) {
      return "0";
    }
    return (negative ? "-" : "")
        + (hasMonths ? yearMonth : days == 0 ? clock() : Math.abs(days) + " " + clock());
  }
  /** {@code P1Y2M3DT4H5M6S} */
  private String iso() {
    String date = part(years, "Y") + part(months, "M") + part(days, "D");
    String time =
        part(hours, "H") + part(minutes, "M") + (micros == 0 ? "" : seconds(micros) + "S");
    return time.isEmpty() ? date.isEmpty() ? "PT0S" : "P" + date : "P" + date + "T" + time;
  }

  private int timeSign() {
    return Long.signum(hours + minutes + micros);
  }
  /** Without a sign, and with as few digits for the hours as they need. */
  private String clock() {
    return Math.abs(hours)
        + TimePrinter.clock(Math.abs(minutes * Interval.MICROS_PER_MINUTE + micros))
            .substring(2);
  }

  private static String signOf(long count) {
    return count < 0 ? "-" : "+";
  }

  private static String part(long count, String unit) {
    return count == 0 ? "" : count + unit;
  }

  private static String seconds(long micros) {
    return BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString();
  }
}
