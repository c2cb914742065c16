package dev.belfry.shell.csv;

import dev.belfry.api.Type;
import dev.belfry.shell.text.Spelling;
import dev.belfry.shell.text.Values;
import org.jspecify.annotations.Nullable;

/** One way to read a column; with {@code serial}, as {@link SerialDates}. */
record Reading(Type type, Spelling spelling, boolean serial) {
  static final Reading TEXT = new Reading(Type.TEXT, Spelling.PLAIN);

  Reading(Type type, Spelling spelling) {
    this(type, spelling, false);
  }

  /** Null if the text cannot be read this way. */
  @Nullable
  Object parse(String text) {
    return serial ? SerialDates.parse(type, text) : Values.parse(type, text, spelling);
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(type.javaType());
  }

  boolean isTime() {
    return type == Type.DATE || type == Type.TIMESTAMP || type == Type.TIMESTAMPTZ;
  }

  /** Whether one column could be wavering between the two. */
  boolean rivals(Reading other) {
    return isNumber() ? other.isNumber() : isTime() && other.isTime();
  }

  /** The decimal mark of a number, or the order of a date. */
  String convention() {
    return isNumber()
        ? String.valueOf(spelling.decimalMark())
        : String.valueOf(spelling.dateOrder());
  }

  /** The convention in words. */
  String describe() {
    if (isNumber()) {
      return spelling.decimalMark() == ',' ? "decimal comma" : "decimal point";
    }
    return switch (convention()) {
      case "DMY" -> "day before month";
      case "MDY" -> "month before day";
      default -> "year first";
    };
  }
}
