package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.time.ZoneOffset.UTC;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Numerals;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of a JSON path, and how far it has been read. Spaces before a token are skipped. */
final class PathText {
  /** A short exponent can stand for far more digits than a path may have characters. */
  private static final int MAX_DIGITS = 1000;

  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f");
  private static final CharMatcher WORD =
      CharMatcher.anyOf("?%$.[]{}()|&!=<>@#,*:-+/\"").or(SPACE).negate();
  private static final Pattern NUMBER = Pattern.compile(
      "0[xXoObB]\\w++|(?:(?:0|[1-9][\\d_]*+)(?:\\.[\\d_]*+)?|\\.\\d[\\d_]*+)(?:[eE][-+]?\\d[\\d_]*+)?");
  private static final Pattern CODE_POINT =
      Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,6})}");

  private final String text;
  private int at;

  PathText(String text) {
    this.text = text;
  }

  boolean atEnd() {
    skipSpaces();
    return at == text.length();
  }
  /** Whether this symbol comes next, or this keyword in any case. */
  boolean isAt(String token) {
    skipSpaces();
    int end = at + token.length();
    return text.regionMatches(true, at, token, 0, token.length())
        && !(WORD.matches(token.charAt(0))
            && end < text.length()
            && WORD.matches(text.charAt(end)));
  }

  boolean accept(String token) {
    boolean found = isAt(token);
    at += found ? token.length() : 0;
    return found;
  }

  void expect(String token) {
    if (!accept(token)) {
      throw unexpected();
    }
  }
  /** Whether a name or a string comes next without any space. */
  boolean touchesName() {
    return at < text.length() && (WORD.matches(text.charAt(at)) || text.charAt(at) == '"');
  }
  /** Null if none comes next. */
  @Nullable
  Numeric number() {
    skipSpaces();
    Matcher number = NUMBER.matcher(text).region(at, text.length());
    if (!number.lookingAt()) {
      return null;
    }
    at = number.end();
    String plain = Numerals.plain(number.group());
    if (touchesName() || !plain.matches("[-+\\d.eE]+")) {
      throw unexpected();
    }
    Numeric value = (Numeric) Types.NUMERIC.parse(plain, TextContext.in(UTC));
    if (Math.max(value.toBigDecimal().precision(), value.toBigDecimal().scale()) > MAX_DIGITS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a number in a jsonpath has at most " + MAX_DIGITS + " digits");
    }
    return value;
  }

  int integer() {
    Numeric number = number();
    Integer value = number == null ? null : Ints.tryParse(number.toString());
    if (value == null) {
      throw unexpected();
    }
    return value;
  }

  String string() {
    if (!isAt("\"")) {
      throw unexpected();
    }
    return name();
  }
  /** A word, or a string in quotes. */
  String name() {
    boolean quoted = accept("\"");
    StringBuilder out = new StringBuilder();
    while (at < text.length()
        && (quoted ? text.charAt(at) != '"' : WORD.matches(text.charAt(at)))) {
      char next = text.charAt(at++);
      out.appendCodePoint(next == '\\' ? escape() : next);
    }
    if (quoted ? !accept("\"") : out.isEmpty()) {
      throw unexpected();
    }
    return JsonReader.checked(out.toString(), text);
  }

  BelfryException unexpected() {
    return failure(atEnd() ? "it ends too early" : "see character " + (at + 1));
  }

  BelfryException failure(String problem) {
    return SqlError.SYNTAX.because(quote(text) + " is not a valid jsonpath: " + problem);
  }

  private int escape() {
    Matcher digits = CODE_POINT.matcher(text).region(at, text.length());
    if (digits.lookingAt()) {
      int point = HexFormat.fromHexDigits(digits.group().replaceAll("[xu{}]", ""));
      if (Character.isValidCodePoint(point)) {
        at = digits.end();
        return point;
      }
    }
    if (at == text.length() || text.charAt(at) == 'x' || text.charAt(at) == 'u') {
      throw unexpected();
    }
    char letter = text.charAt(at++);
    int control = "bfnrtv".indexOf(letter);
    return control < 0 ? letter : "\b\f\n\r\t\13".charAt(control);
  }

  private void skipSpaces() {
    while (at < text.length() && (SPACE.matches(text.charAt(at)) || text.startsWith("/*", at))) {
      int commentEnd = text.charAt(at) == '/' ? text.indexOf("*/", at + 2) : at - 1;
      if (text.charAt(at) == '/' && commentEnd < 0) {
        throw failure("a comment is not closed");
      }
      at = commentEnd + 2;
    }
  }
}
