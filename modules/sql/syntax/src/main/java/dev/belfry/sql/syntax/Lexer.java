package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Token.Kind;

/** Cuts a text into tokens by PostgreSQL's rules, one at a time. */
final class Lexer {
  private static final String OPERATOR_CHARS = "+-*/<>=~!@#%^&|`?";

  /** An operator with one of these may end in a sign. */
  private static final String UNUSUAL_OPERATOR_CHARS = "~!@#%^&|`?";

  private static final int MAX_OPERATOR_CHARS = 63;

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
    if (c == '"') {
      return token(Kind.QUOTED_NAME, readQuotedName(), start);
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
    return Names.truncated(name);
  }

  private Token readParameter() {
    int start = at++;
    skipDigits();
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

  private Token readNumber() {
    int start = at;
    skipDigits();
    if (charAt(at) == '.') {
      at++;
      skipDigits();
    }
    int exponent = at + (charAt(at + 1) == '+' || charAt(at + 1) == '-' ? 2 : 1);
    if ((charAt(at) == 'e' || charAt(at) == 'E') && isDigit(charAt(exponent))) {
      at = exponent;
      skipDigits();
    }
    refuseTrailingLetters(start);
    return token(Kind.NUMBER, text.substring(start, at), start);
  }

  private Token readSymbol() {
    int start = at;
    if (OPERATOR_CHARS.indexOf(charAt(at)) < 0) {
      at += text.startsWith("::", at) ? 2 : 1;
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
    while (isDigit(charAt(at))) {
      at++;
    }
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
