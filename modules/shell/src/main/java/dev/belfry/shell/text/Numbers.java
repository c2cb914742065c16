package dev.belfry.shell.text;

import dev.belfry.api.Numeric;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers. Each method returns null for a text that is not one. */
final class Numbers {
  /** Longer than any number that people write, and short enough to parse quickly. */
  private static final int MAX_GUESSED_CHARS = 1000;

  private static final int MAX_CHARS = Numeric.MAX_INTEGER_DIGITS + Numeric.MAX_SCALE + 2;
  private static final int MAX_LONG_DIGITS = 18;

  /** With a plus sign and this many digits, it is a telephone number. */
  private static final int TELEPHONE_DIGITS = 7;

  private static final Pattern WITH_POINT = grammar(',', '.');
  private static final Pattern WITH_COMMA = grammar('.', ',');

  private Numbers() {}

  private static Pattern grammar(char group, char mark) {
    return Pattern.compile("(?<sign>[-+\u2212]?)"
        + "(?<whole>\\d*+|[1-9]\\d{0,2}(?<group>[%c'\u2019 \u00a0\u202f])".formatted(group)
        + "(?:\\d{2,3}\\k<group>){0,20}\\d{3})"
        + "(?:[%c](?<fraction>\\d++))?(?:[eE](?<exponent>[-+]?\\d{1,4}))?".formatted(mark));
  }

  static @Nullable Long whole(String text, Notation notation) {
    int length = text.length();
    int start = text.charAt(0) == '-' ? 1 : 0;
    if (length > start && length - start <= MAX_LONG_DIGITS && text.charAt(start) != '0') {
      long value = 0;
      int i = start;
      for (; i < length && text.charAt(i) >= '0' && text.charAt(i) <= '9'; i++) {
        value = value * 10 + text.charAt(i) - '0';
      }
      if (i == length) {
        return start == 1 ? -value : value;
      }
    }
    if (text.equals("0")) {
      return 0L;
    }
    String plain = plain(text, notation);
    if (plain == null || (notation.guessing() && (plain.contains(".") || plain.contains("e")))) {
      return null;
    }
    try {
      return new BigDecimal(plain).longValueExact();
    } catch (ArithmeticException notWhole) {
      return null;
    }
  }

  static @Nullable Numeric exact(String text, Notation notation) {
    String plain = plain(text, notation);
    if (plain != null) {
      return Numeric.of(new BigDecimal(plain));
    }
    Double special = special(text, notation);
    if (special == null) {
      return null;
    }
    if (special.isNaN()) {
      return Numeric.NAN;
    }
    return special > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
  }

  static @Nullable Double approximate(String text, Notation notation) {
    String plain = plain(text, notation);
    if (plain == null) {
      return special(text, notation);
    }
    double value = Double.parseDouble(plain);
    boolean lost = Double.isInfinite(value) || (value == 0 && new BigDecimal(plain).signum() != 0);
    return lost ? null : value;
  }

  private static @Nullable Double special(String text, Notation notation) {
    if (notation.guessing() && text.equals("Nan")) {
      return null; // somebody's name
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /** The number as Java spells it. */
  private static @Nullable String plain(String text, Notation notation) {
    if (text.length() > (notation.guessing() ? MAX_GUESSED_CHARS : MAX_CHARS)) {
      return null;
    }
    boolean bracketed = text.startsWith("(") && text.endsWith(")");
    boolean ledger = bracketed || text.endsWith("-");
    String body = ledger ? "-" + text.substring(bracketed ? 1 : 0, text.length() - 1) : text;
    Matcher parts = (notation.decimalMark() == '.' ? WITH_POINT : WITH_COMMA).matcher(body);
    if (!parts.matches()) {
      return null;
    }
    String sign = parts.group("sign");
    String whole = parts.group("whole");
    String group = parts.group("group");
    String fraction = parts.group("fraction");
    String exponent = parts.group("exponent");
    if (whole.isEmpty() && fraction == null) {
      return null;
    }
    if (group != null && !group.equals(",") && !isInThrees(whole, group.charAt(0))) {
      return null; // only India groups in twos, and with commas
    }
    if (notation.guessing()) {
      boolean code = fraction == null
          && (ledger
              || " ".equals(group)
              || body.equals("-0")
              || (sign.equals("+") && whole.length() >= TELEPHONE_DIGITS)
              || (exponent != null && Character.isDigit(exponent.charAt(0))));
      if (code || (whole.length() > 1 && whole.charAt(0) == '0')) {
        return null;
      }
    }
    return (sign.isEmpty() || sign.equals("+") ? "" : "-")
        + (group == null ? whole : whole.replace(group, ""))
        + (fraction == null ? "" : "." + fraction)
        + (exponent == null ? "" : "e" + exponent);
  }

  private static boolean isInThrees(String whole, char group) {
    for (int i = whole.length() - 4; i >= 0; i -= 4) {
      if (whole.charAt(i) != group) {
        return false;
      }
    }
    return true;
  }
}
