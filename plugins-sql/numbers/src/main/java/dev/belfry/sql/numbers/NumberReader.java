package dev.belfry.sql.numbers;

import dev.belfry.sql.numbers.NumberTemplate.Item;
import dev.belfry.sql.numbers.NumberTemplate.Symbol;

/**
 * Collects the sign and digits of a number from the places of a template. Other characters are
 * skipped.
 */
final class NumberReader {
  private final NumberTemplate template;
  private final String text;
  private final StringBuilder digits = new StringBuilder();
  private int at;
  private char sign;
  private int wholeDigits;

  /** Negative until the point has been read. */
  private int fractionDigits = -1;

  NumberReader(NumberTemplate template, String text) {
    this.template = template;
    this.text = text;
  }
  /** The plain text of the number, which is no number if there were no digits. */
  String read() {
    for (Item item : template.items) {
      if (at >= text.length()) {
        break;
      }
      switch (item.symbol()) {
        case NINE, ZERO, POINT -> readPlace();
        case GROUP -> accept(",");
        case CURRENCY -> skipNonNumeric(1);
        case ORDINAL -> skipNonNumeric(template.has(Symbol.POINT) ? 0 : 2);
        case MINUS, PLUS, SIGN -> {
          if (!acceptSign(
              item.symbol() == Symbol.SIGN ? "+-" : item.symbol() == Symbol.PLUS ? "+" : "-")) {
            skipNonNumeric(1);
          }
        }
        case LITERAL -> at = text.offsetByCodePoints(at, 1);
        default -> {}
      }
    }
    return (sign == '-' || sign == '<' ? "-" : "") + digits;
  }

  private void readPlace() {
    accept(" ");
    if (sign == 0 && !hasDigits()) {
      acceptSign(template.has(Symbol.BRACKETS) ? "+-<" : "+-");
    }
    boolean took = false;
    if (isAt("0123456789") && fractionDigits < template.fraction) {
      digits.append(text.charAt(at));
      wholeDigits += fractionDigits < 0 ? 1 : 0;
      fractionDigits += fractionDigits < 0 ? 0 : 1;
      took = true;
    } else if (isAt(".") && template.has(Symbol.POINT) && fractionDigits < 0) {
      digits.append('.');
      fractionDigits = 0;
      took = true;
    }
    boolean signFollows = sign == 0 && hasDigits();
    if (signFollows
        && !took
        && (template.has(Symbol.MINUS) || template.has(Symbol.PLUS) || template.has(Symbol.SIGN))
        && acceptSign("+-")) {
      return;
    }
    at++;
    if (signFollows && took && template.has(Symbol.ANCHORED_SIGN)) {
      acceptSign("+-");
    }
  }

  private boolean hasDigits() {
    return wholeDigits > 0 || fractionDigits > 0;
  }

  private void skipNonNumeric(int count) {
    for (int i = 0; i < count && at < text.length() && !isAt("0123456789.,+-"); i++) {
      at = text.offsetByCodePoints(at, 1);
    }
  }

  private boolean acceptSign(String signs) {
    sign = isAt(signs) ? text.charAt(at) : sign;
    return accept(signs);
  }

  private boolean accept(String characters) {
    boolean found = isAt(characters);
    at += found ? 1 : 0;
    return found;
  }

  private boolean isAt(String characters) {
    return at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
  }
}
