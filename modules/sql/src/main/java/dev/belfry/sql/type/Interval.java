package dev.belfry.sql.type;

/**
 * A span of time, as in {@code now() - interval '30 seconds'}. Its parts stay apart because neither
 * a month nor a day has a fixed length. No column has this type. Immutable.
 */
public record Interval(int months, int days, long micros) {
  public static final int DAYS_PER_MONTH = 30;
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Reads a literal of the interval type with this modifier. */
  public static Interval parse(String text, int modifier) {
    return IntervalFields.fit(IntervalParser.parse(text, modifier), modifier);
  }
}
