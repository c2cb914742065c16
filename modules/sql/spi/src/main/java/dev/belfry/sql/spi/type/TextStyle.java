package dev.belfry.sql.spi.type;

import com.google.common.base.Ascii;

/** The settings that choose among the spellings of values. Immutable. */
public final class TextStyle {
  /** ISO dates, hexadecimal bytes, and floats that read back exactly. */
  public static final TextStyle DEFAULT = of("ISO, MDY", "postgres", "hex", 1);

  /** How dates are written. */
  public enum Dates {
    ISO,
    SQL,
    POSTGRES,
    GERMAN
  }

  /** The order of a date's fields, where its text leaves that open. */
  public enum Order {
    MDY,
    DMY,
    YMD
  }

  /** How intervals are written. */
  public enum Intervals {
    POSTGRES,
    POSTGRES_VERBOSE,
    SQL_STANDARD,
    ISO_8601
  }

  private final Dates dates;
  private final Order order;
  private final Intervals intervals;
  private final boolean escapesBytes;
  private final int extraFloatDigits;

  private TextStyle(
      String dateStyle, String intervalStyle, String byteaOutput, int extraFloatDigits) {
    String both = Ascii.toUpperCase(dateStyle);
    this.dates = Dates.valueOf(both.substring(0, both.indexOf(',')));
    this.order = Order.valueOf(both.substring(both.indexOf(' ') + 1));
    this.intervals = Intervals.valueOf(Ascii.toUpperCase(intervalStyle));
    this.escapesBytes = byteaOutput.equals("escape");
    this.extraFloatDigits = extraFloatDigits;
  }
  /** The style of these settings, each as SHOW gives it. */
  public static TextStyle of(
      String dateStyle, String intervalStyle, String byteaOutput, int extraFloatDigits) {
    return new TextStyle(dateStyle, intervalStyle, byteaOutput, extraFloatDigits);
  }
  /** The first half of {@code DateStyle}. */
  public Dates dates() {
    return dates;
  }
  /** The second half of {@code DateStyle}. */
  public Order order() {
    return order;
  }
  /** The setting {@code IntervalStyle}. */
  public Intervals intervals() {
    return intervals;
  }
  /** Whether {@code bytea_output} is {@code escape}. */
  public boolean escapesBytes() {
    return escapesBytes;
  }
  /** Above 0 a float is written so that it reads back exactly; otherwise it is rounded. */
  public int extraFloatDigits() {
    return extraFloatDigits;
  }
}
