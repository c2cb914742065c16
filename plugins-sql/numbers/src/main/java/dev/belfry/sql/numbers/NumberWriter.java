package dev.belfry.sql.numbers;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.belfry.sql.numbers.NumberTemplate.Item;
import dev.belfry.sql.numbers.NumberTemplate.Symbol;

/** Puts the characters of a number into the places of a template. A sign clings to the digits. */
final class NumberWriter {
  private final NumberTemplate template;
  private final boolean trims;
  private final boolean negative;
  private final StringBuilder out = new StringBuilder();

  /** The number without its sign; if it does not fit, a # for each digit. */
  private final String digits;

  /** The places before the number. */
  private final int padding;

  /** Where among the digits those begin that FM leaves out. */
  private final int trimmedFrom;

  private final int lastPlace;
  private int place;
  private boolean signPending;
  private boolean afterDigit;

  /**
   * Prepares to write.
   *
   * @param plain the number with its sign, rounded to at most {@code fraction} places
   */
  NumberWriter(NumberTemplate template, String plain, int fraction) {
    this.template = template;
    this.trims = template.has(Symbol.TRIM);
    this.negative = plain.startsWith("-");
    String unsigned = plain.substring(negative ? 1 : 0);
    int whole = template.whole + template.shift;
    int wholeDigits = unsigned.contains(".") ? unsigned.indexOf('.') : unsigned.length();
    this.digits = wholeDigits > whole ? "#".repeat(whole) + "." + "#".repeat(fraction) : unsigned;
    this.padding = Math.max(0, whole - wholeDigits);
    this.signPending = !template.has(Symbol.MINUS) && !template.has(Symbol.SIGN);
    boolean hasPoint = template.has(Symbol.POINT);
    int significant = CharMatcher.is('0').trimTrailingFrom(digits).length();
    this.trimmedFrom = trims && hasPoint && digits.contains(".")
        ? Math.max(significant, Math.min(digits.length(), template.throughLastZero - padding + 1))
        : Integer.MAX_VALUE;
    this.lastPlace =
        padding + Math.min(trimmedFrom, whole - padding + fraction + (hasPoint ? 1 : 0)) - 1;
  }

  String write() {
    for (Item item : template.items) {
      switch (item.symbol()) {
        case NINE, ZERO, POINT -> writePlace(item.symbol());
        case GROUP -> out.append(afterDigit ? "," : blank());
        case CURRENCY -> out.append(' ');
        case MINUS -> out.append(negative ? "-" : blank());
        case PLUS -> out.append(negative ? blank() : "+");
        case SIGN -> out.append(sign());
        case ORDINAL ->
          out.append(item.isLowerCase() ? ordinalSuffix() : Ascii.toUpperCase(ordinalSuffix()));
        case LITERAL -> out.append(item.text());
        default -> {}
      }
    }
    return out.toString();
  }

  private void writePlace(Symbol symbol) {
    int index = place - padding;
    boolean zeroFilled = template.firstZero >= 0 && place >= template.firstZero;
    // The zero before the point of a fraction is left out, unless nothing else would be shown.
    boolean hiddenZero =
        index == 0 && template.firstZero < 0 && digits.startsWith("0.") && trimmedFrom != 2;
    if (signPending && (index >= 0 || zeroFilled) && !hiddenZero) {
      signPending = false;
      out.append(
          template.has(Symbol.ANCHORED_SIGN)
              ? (template.signLeads() ? sign() : "")
              : !negative ? blank() : template.has(Symbol.BRACKETS) ? "<" : "-");
    }
    afterDigit = false;
    if (hiddenZero || (index < 0 && !zeroFilled)) {
      out.append(blank());
    } else if (index < digits.length() && (index < trimmedFrom || symbol == Symbol.ZERO)) {
      char next = index < 0 ? '0' : digits.charAt(index);
      out.append(next);
      afterDigit = next != '.';
    }
    if (place++ == lastPlace) {
      out.append(
          template.has(Symbol.BRACKETS)
              ? (negative ? ">" : blank())
              : template.has(Symbol.ANCHORED_SIGN) && !template.signLeads() ? sign() : "");
    }
  }

  private String ordinalSuffix() {
    if (negative || template.has(Symbol.POINT) || !digits.matches("\\d+")) {
      return "";
    }
    int last = digits.matches(".*1\\d") ? 0 : digits.charAt(digits.length() - 1) - '0';
    return last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th";
  }

  private String sign() {
    return negative ? "-" : "+";
  }

  private String blank() {
    return trims ? "" : " ";
  }
}
