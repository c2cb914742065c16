package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Normal forms and escapes of Unicode, in the version that the JVM has. */
@SqlTraits(volatility = IMMUTABLE)
final class Unicode {
  /**
   * Putting a run of combining marks in order takes quadratic time. No script has nearly so many.
   */
  private static final int MAX_MARKS = 1000;

  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:\\\\|u?(\\p{XDigit}{4})|\\+(\\p{XDigit}{6})|U(\\p{XDigit}{8}))");

  private Unicode() {}

  @SqlFunction
  static String normalize(String text, @Default("NFC") String form, CallContext context) {
    context.reserve(8L * text.length());
    return Normalizer.normalize(checkMarks(text), form(form));
  }

  @SqlFunction
  static boolean isNormalized(String text, @Default("NFC") String form, CallContext context) {
    return normalize(text, form, context).equals(text);
  }

  @SqlFunction
  static boolean unicodeAssigned(String text) {
    return text.codePoints().allMatch(Character::isDefined);
  }

  @SqlFunction
  static String unistr(String text, CallContext context) {
    Lengths.reserveText(text.length(), context);
    StringBuilder out = new StringBuilder();
    Matcher escape = ESCAPE.matcher(text);
    int copied = 0;
    for (int at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', copied)) {
      if (!escape.region(at, text.length()).lookingAt()) {
        throw SqlError.SYNTAX.because("a Unicode escape in " + quote(text) + " is malformed");
      }
      String digits = escape.group().replaceAll("[\\\\uU+]", "");
      int point = digits.isEmpty() ? '\\' : HexFormat.fromHexDigits(digits);
      if (point == 0 || !Character.isValidCodePoint(point)) {
        throw SqlError.BAD_PARAMETER.because("there is no character " + digits);
      }
      out.append(text, copied, at).appendCodePoint(point);
      copied = escape.end();
    }
    if (!out.append(text, copied, text.length())
        .codePoints()
        .allMatch(TextFunctions::isCharacter)) {
      throw SqlError.SYNTAX.because("a Unicode escape names half of a surrogate pair");
    }
    return out.toString();
  }

  private static String checkMarks(String text) {
    int run = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int type = Character.getType(text.codePointAt(at));
      run = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK
          ? run + 1
          : 0;
      if (run > MAX_MARKS) {
        throw SqlError.LIMIT_EXCEEDED.because(
            "a character has more than " + MAX_MARKS + " combining marks");
      }
    }
    return text;
  }

  private static Normalizer.Form form(String name) {
    if (!name.matches("(?i)NFK?[CD]")) {
      throw SqlError.BAD_PARAMETER.because("there is no normal form " + quote(name));
    }
    return Normalizer.Form.valueOf(Ascii.toUpperCase(name));
  }
}
