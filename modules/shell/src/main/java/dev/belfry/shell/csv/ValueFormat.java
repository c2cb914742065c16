package dev.belfry.shell.csv;

import dev.belfry.api.Type;
import dev.belfry.shell.text.Notation;
import dev.belfry.shell.text.Values;
import org.jspecify.annotations.Nullable;

/** One way to read a column; with {@code serial}, as {@link SerialDates}. */
record ValueFormat(Type type, Notation notation, boolean serial) {
  static final ValueFormat TEXT = new ValueFormat(Type.TEXT, Notation.PLAIN);

  ValueFormat(Type type, Notation notation) {
    this(type, notation, false);
  }

  /** Null if the text cannot be read this way. */
  @Nullable
  Object parse(String text) {
    return serial ? SerialDates.parse(type, text) : Values.parse(type, text, notation);
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(type.javaType());
  }

  boolean isTime() {
    return type == Type.DATE || type == Type.TIMESTAMP || type == Type.TIMESTAMPTZ;
  }

  /** Whether one column could be wavering between the two. */
  boolean rivals(ValueFormat other) {
    return isNumber() ? other.isNumber() : isTime() && other.isTime();
  }

  /** The decimal mark of a number, or the order of a date. */
  String convention() {
    return isNumber()
        ? String.valueOf(notation.decimalMark())
        : String.valueOf(notation.dateOrder());
  }

  /** The convention in words. */
  String describe() {
    if (isNumber()) {
      return notation.decimalMark() == ',' ? "decimal comma" : "decimal point";
    }
    return switch (convention()) {
      case "DMY" -> "day before month";
      case "MDY" -> "month before day";
      default -> "year first";
    };
  }
}
