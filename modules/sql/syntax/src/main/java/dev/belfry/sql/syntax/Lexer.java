package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Numerals;
import dev.belfry.sql.syntax.Token.Kind;

/** Cuts a text into tokens by PostgreSQL's rules, one at a time. */
final class Lexer {
  private static final String OPERATOR_CHARS = "+-*/<>=~!@#%^&|`?";

  /** An operator with one of these may end in a sign. */
  private static final String UNUSUAL_OPERATOR_CHARS = "~!@#%^&|`?";

  private static final int MAX_OPERATOR_CHARS = 63;
  private static final String UESCAPE = "uescape";

  private final String text;
  private int at;
  private int counted;
  private int countedPoints;

  Lexer(String text) {
    this.text = text;
  }

  Token next() {
    skipSpaceAndComments();
    int start = at;
    char c = charAt(at);
    if (at == text.length()) {
      return token(Kind.END, "", start);
    }
    if (c == '\'') {
      return token(Kind.STRING, readQuoted(false), start);
    }
    if ((c == 'e' || c == 'E') && charAt(at + 1) == '\'') {
      at++;
      return token(Kind.STRING, StringEscapes.resolve(readQuoted(true)), start);
    }
    if ((c == 'u' || c == 'U') && charAt(at + 1) == '&' && "'\"".indexOf(charAt(at + 2)) >= 0) {
      return readUnicodeQuoted();
    }
    if ("bBxX".indexOf(c) >= 0 && charAt(at + 1) == '\'') {
      at++;
      return token(Kind.BITS, c + readQuoted(false), start);
    }
    if ((c == 'n' || c == 'N') && charAt(at + 1) == '\'') {
      at++;
      return token(Kind.WORD, "bpchar", start);
    }
    if (c == '"') {
      return token(Kind.QUOTED_NAME, Names.truncated(readQuotedName()), start);
    }
    if (c == '$') {
      return isDigit(charAt(at + 1)) ? readParameter() : readDollarQuoted();
    }
    if (isDigit(c) || (c == '.' && isDigit(charAt(at + 1)))) {
      return readNumber();
    }
    if (startsName(c)) {
      while (continuesName(charAt(at)) || charAt(at) == '$') {
        at++;
      }
      return token(Kind.WORD, Names.truncated(Ascii.toLowerCase(text.substring(start, at))), start);
    }
    return readSymbol();
  }

  BelfryException failure(SqlError kind, int offset, String message) {
    return kind.at(positionOf(offset), message);
  }

  /** Counts characters from where it last did, so that a long text is counted once. */
  int positionOf(int offset) {
    countedPoints += offset >= counted
        ? text.codePointCount(counted, offset)
        : -text.codePointCount(offset, counted);
    counted = offset;
    return countedPoints + 1;
  }

  private void skipSpaceAndComments() {
    while (true) {
      if (" \t\n\r\f\u000b".indexOf(charAt(at)) >= 0) {
        at++;
      } else if (text.startsWith("--", at)) {
        while (at < text.length() && charAt(at) != '\n' && charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        skipBlockComment();
      } else {
        return;
      }
    }
  }

  private void skipBlockComment() {
    int start = at;
    int depth = 0;
    do {
      if (at >= text.length()) {
        throw failure(SqlError.SYNTAX, start, "a comment is not closed");
      }
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    } while (depth > 0);
  }

  /** Reads up to the closing quote. A doubled quote is one; backslashes are kept. */
  private String readQuoted(boolean backslashEscapes) {
    int start = at;
    char quote = text.charAt(at++);
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == quote && charAt(at) != quote) {
        if (quote == '\'' && skipToContinuation()) {
          continue;
        }
        return value.toString();
      }
      value.append(c);
      if (c == quote) {
        at++;
      } else if (c == '\\' && backslashEscapes && at < text.length()) {
        value.append(text.charAt(at++));
      }
    }
    throw failure(SqlError.SYNTAX, start, "a quote is not closed");
  }

  private String readQuotedName() {
    int start = at;
    String name = readQuoted(false);
    if (name.isEmpty()) {
      throw failure(SqlError.SYNTAX, start, "a quoted name cannot be empty");
    }
    return name;
  }

  /** Reads {@code U&'d\0061ta'} or such a name, with any {@code UESCAPE} after it. */
  private Token readUnicodeQuoted() {
    int start = at;
    at += 2;
    boolean isName = charAt(at) == '"';
    String escaped = isName ? readQuotedName() : readQuoted(false);
    String value = StringEscapes.resolveUnicode(escaped, readEscapeCharacter());
    return isName
        ? token(Kind.QUOTED_NAME, Names.truncated(value), start)
        : token(Kind.STRING, value, start);
  }

  private char readEscapeCharacter() {
    int end = at;
    skipSpaceAndComments();
    if (!text.regionMatches(true, at, UESCAPE, 0, UESCAPE.length())
        || continuesName(charAt(at + UESCAPE.length()))) {
      at = end;
      return '\\';
    }
    at += UESCAPE.length();
    skipSpaceAndComments();
    String escape = charAt(at) == '\'' ? readQuoted(false) : "";
    if (!escape.matches("[\\p{ASCII}&&[^\\p{XDigit}\\s+'\"]]")) {
      throw failure(
          SqlError.SYNTAX,
          end,
          "UESCAPE needs one character that is no digit, quote, space or plus");
    }
    return escape.charAt(0);
  }
  /** A string goes on in a later line if only spaces and line comments come between. */
  private boolean skipToContinuation() {
    boolean newLine = false;
    boolean comment = false;
    for (int next = at; next < text.length(); next++) {
      char c = text.charAt(next);
      if (c == '\n' || c == '\r') {
        newLine = true;
        comment = false;
      } else if (comment || text.startsWith("--", next)) {
        comment = true;
      } else if (c == '\'' && newLine) {
        at = next + 1;
        return true;
      } else if (c != ' ' && c != '\t' && c != '\f') {
        break;
      }
    }
    return false;
  }

  private Token readParameter() {
    int start = at++;
    while (isDigit(charAt(at))) {
      at++;
    }
    refuseTrailingLetters(start);
    return token(Kind.PARAMETER, text.substring(start + 1, at), start);
  }

  private Token readDollarQuoted() {
    int start = at++;
    while (continuesName(charAt(at))) {
      at++;
    }
    if (charAt(at) != '$') {
      throw failure(SqlError.SYNTAX, start, "syntax error at \"$\"");
    }
    String tag = text.substring(start, ++at);
    int end = text.indexOf(tag, at);
    if (end < 0) {
      throw failure(SqlError.SYNTAX, start, "a dollar quote is not closed");
    }
    String value = text.substring(at, end);
    at = end + tag.length();
    return token(Kind.STRING, value, start);
  }

  /** The token's value is in plain decimal. */
  private Token readNumber() {
    int start = at;
    int radix = Numerals.radixAt(text, at);
    if (radix != 10 && Numerals.endOfDigits(text, at + 2, radix) > at + 2) {
      at = Numerals.endOfDigits(text, at + 2, radix);
    } else {
      skipDecimal();
    }
    refuseTrailingLetters(start);
    if (isDigit(charAt(at))) {
      throw failure(SqlError.SYNTAX, start, "a digit is beyond the radix of its number");
    }
    return token(Kind.NUMBER, Numerals.plain(text.substring(start, at)), start);
  }

  private void skipDecimal() {
    skipDigits();
    if (charAt(at) == '.' && charAt(at + 1) != '.') {
      at++;
      skipDigits();
    }
    int exponent = at + (charAt(at + 1) == '+' || charAt(at + 1) == '-' ? 2 : 1);
    if ((charAt(at) == 'e' || charAt(at) == 'E') && isDigit(charAt(exponent))) {
      at = exponent;
      skipDigits();
    }
  }

  private Token readSymbol() {
    int start = at;
    if (OPERATOR_CHARS.indexOf(charAt(at)) < 0) {
      at += text.startsWith("::", at) || text.startsWith(":=", at) || text.startsWith("..", at)
          ? 2
          : 1;
      return token(Kind.SYMBOL, text.substring(start, at), start);
    }
    boolean unusual = false;
    do {
      unusual |= UNUSUAL_OPERATOR_CHARS.indexOf(charAt(at++)) >= 0;
    } while (OPERATOR_CHARS.indexOf(charAt(at)) >= 0
        && at - start < MAX_OPERATOR_CHARS
        && !text.startsWith("--", at)
        && !text.startsWith("/*", at));
    while (!unusual && at - start > 1 && (charAt(at - 1) == '+' || charAt(at - 1) == '-')) {
      at--; // so that "a<-1" is a comparison
    }
    String operator = text.substring(start, at);
    return token(Kind.SYMBOL, operator.equals("!=") ? "<>" : operator, start);
  }

  private void skipDigits() {
    at = Numerals.endOfDigits(text, at, 10);
  }

  private void refuseTrailingLetters(int start) {
    if (startsName(charAt(at))) {
      throw failure(SqlError.SYNTAX, start, "a letter directly follows a number");
    }
  }

  private Token token(Kind kind, String value, int start) {
    return new Token(kind, value, start, at);
  }

  private char charAt(int offset) {
    return offset < text.length() ? text.charAt(offset) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean startsName(char c) {
    return Ascii.isLowerCase(c) || Ascii.isUpperCase(c) || c == '_' || c > Ascii.MAX;
  }

  private static boolean continuesName(char c) {
    return startsName(c) || isDigit(c);
  }
}
