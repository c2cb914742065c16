package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.NestedSql.Token;
import dev.belfry.sql.spi.NestedSql.Token.Kind;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The parsers' place in a body. */
final class Tokens {
  private final String text;
  private final List<Token> all;
  private int next;
  private int countedTo;
  private int countedLines = 1;

  Tokens(String text, NestedSql sql) {
    this.text = text;
    this.all = sql.tokens(text);
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int distance) {
    return all.get(Math.max(0, Math.min(next + distance, all.size() - 1)));
  }

  Token take() {
    if (peek().kind() == Kind.END) {
      throw unexpected();
    }
    return all.get(next++);
  }

  boolean at(String... spellings) {
    return IntStream.range(0, spellings.length).allMatch(i -> peek(i).is(spellings[i]));
  }

  boolean atOneOf(String... spellings) {
    return Arrays.stream(spellings).anyMatch(peek()::is);
  }

  boolean accept(String... spellings) {
    boolean found = at(spellings);
    next += found ? spellings.length : 0;
    return found;
  }

  void expect(String... spellings) {
    for (String spelling : spellings) {
      if (!accept(spelling)) {
        throw unexpected();
      }
    }
  }

  boolean acceptAssignment() {
    return accept(":=") || accept("=");
  }

  /** The name that a token so far ahead is, as that of a variable; null if it is none. */
  @Nullable
  String nameAt(int distance) {
    Token token = peek(distance);
    return switch (token.kind()) {
      case WORD, QUOTED_NAME -> token.value();
      case PARAMETER -> "$" + token.value();
      default -> null;
    };
  }

  String name() {
    String name = nameAt(0);
    if (name == null) {
      throw unexpected();
    }
    next++;
    return name;
  }

  String string() {
    if (peek().kind() != Kind.STRING) {
      throw unexpected();
    }
    return take().value();
  }

  /** The text up to the first of some tokens that stands in no parentheses and no CASE. */
  String textUntil(String... ends) {
    int start = peek().start();
    int depth = 0;
    for (Token before = peek(-1); depth > 0 || before.is(".") || !atOneOf(ends); before = take()) {
      boolean isKeyword = !before.is(".") && !before.is("as");
      depth += atOneOf("(", "[") || (isKeyword && at("case")) ? 1 : 0;
      depth -= atOneOf(")", "]") || (isKeyword && depth > 0 && at("end")) ? 1 : 0;
      if (depth < 0 || (at(";") && depth == 0)) {
        throw unexpected();
      }
    }
    return text.substring(start, peek().start());
  }

  /** The text from an offset to the next token. */
  String textFrom(int start) {
    return text.substring(start, peek().start());
  }

  /** That of the next token, from 1. */
  int line() {
    for (; countedTo < peek().start(); countedTo++) {
      countedLines += text.charAt(countedTo) == '\n' ? 1 : 0;
    }
    return countedLines;
  }

  BelfryException unexpected() {
    Token token = peek();
    return SqlError.SYNTAX.because("syntax error at "
        + (token.kind() == Kind.END
            ? "the end of the body"
            : quote(text.substring(token.start(), token.end()))));
  }
}
