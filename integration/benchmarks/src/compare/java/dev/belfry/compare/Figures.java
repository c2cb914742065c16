package dev.belfry.compare;

import java.math.BigDecimal;
import java.math.MathContext;

/** Writes a figure to three digits, which is more than a shared machine repeats. */
final class Figures {
  private Figures() {}

  static String of(double figure) {
    if (figure >= 1e6) {
      return digits(figure / 1e6) + "M";
    }
    return figure >= 1e4 ? digits(figure / 1e3) + "k" : digits(figure);
  }

  private static String digits(double figure) {
    return BigDecimal.valueOf(figure)
        .round(new MathContext(3))
        .stripTrailingZeros()
        .toPlainString();
  }
}
