package dev.belfry.sql.numbers;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import dev.belfry.sql.spi.error.SqlError;

/** The numbers from 1 to 3999 in Roman numerals. */
final class RomanNumerals {
  /** That of the longest numeral. */
  static final int WIDTH = 15;

  private static final int MAX = 3999;
  private static final ImmutableList<String> LETTERS =
      ImmutableList.of("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I");
  private static final ImmutableList<Integer> VALUES =
      ImmutableList.of(1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1);

  private RomanNumerals() {}

  static String write(double whole) {
    if (Double.isNaN(whole) || whole < 1 || whole > MAX) {
      return "#".repeat(WIDTH);
    }
    StringBuilder out = new StringBuilder();
    int rest = (int) whole;
    for (int i = 0; i < VALUES.size(); i++) {
      out.append(LETTERS.get(i).repeat(rest / VALUES.get(i)));
      rest %= VALUES.get(i);
    }
    return out.toString();
  }
  /** Reads the numeral that a text starts with, which must be as {@link #write} spells it. */
  static int read(String text) {
    String upper = Ascii.toUpperCase(text.strip());
    int end = CharMatcher.noneOf("MDCLXVI").indexIn(upper);
    String numeral = end < 0 ? upper : upper.substring(0, end);
    int value = 0;
    for (int i = 0, at = 0; i < VALUES.size() && numeral.length() <= WIDTH; i++) {
      for (; numeral.startsWith(LETTERS.get(i), at); at += LETTERS.get(i).length()) {
        value += VALUES.get(i);
      }
    }
    if (!write(value).equals(numeral)) {
      throw SqlError.BAD_TEXT.because(quote(text) + " is not a Roman numeral");
    }
    return value;
  }
}
