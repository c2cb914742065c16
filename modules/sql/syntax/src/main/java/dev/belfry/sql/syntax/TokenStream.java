package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** The parsers' place in a text, with look-ahead and the steps that all of them take. */
final class TokenStream {
  /** Bounds the memory of a syntax tree; a list of a million values has half as many. */
  static final int MAX_TOKENS = 4_000_000;

  private static final int TOKENS_PER_RESERVATION = 128;

  private final String text;
  private final Lexer lexer;
  private final LongConsumer reserve;
  private final List<Token> ahead = new ArrayList<>();
  private int count;
  private int lastEnd;

  TokenStream(String text, LongConsumer reserve) {
    this.reserve = reserve;
    this.text = text;
    this.lexer = new Lexer(text);
  }

  static Set<String> words(String list) {
    return ImmutableSet.copyOf(
        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(list));
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int distance) {
    while (ahead.size() <= distance) {
      if (++count > MAX_TOKENS) {
        throw SqlError.LIMIT_EXCEEDED.because("a text has at most " + MAX_TOKENS + " tokens");
      }
      if (count % TOKENS_PER_RESERVATION == 0) {
        reserve.accept(Parser.treeBytes(TOKENS_PER_RESERVATION, 0));
      }
      ahead.add(lexer.next());
    }
    return ahead.get(distance);
  }

  /** How many tokens have been looked at. */
  int count() {
    return count;
  }

  /** Where the next token stands, in characters from 1. */
  int position() {
    return lexer.positionOf(peek().start());
  }

  Token take() {
    Token taken = peek();
    ahead.remove(0);
    lastEnd = taken.end();
    return taken;
  }

  /** The text from an offset to the end of the last token taken. */
  String textFrom(int start) {
    return text.substring(start, lastEnd);
  }

  /** Whether these keywords or symbols come next. */
  boolean at(String... spellings) {
    for (int i = 0; i < spellings.length; i++) {
      if (!peek(i).is(spellings[i])) {
        return false;
      }
    }
    return true;
  }

  boolean at(Kind kind) {
    return peek().kind() == kind;
  }

  boolean atOneOf(Set<String> words) {
    return at(Kind.WORD) && words.contains(peek().value());
  }

  boolean atStatementEnd() {
    return at(Kind.END) || at(";");
  }

  /** Takes these keywords or symbols if they all come next. */
  boolean accept(String... spellings) {
    boolean found = at(spellings);
    for (int i = 0; found && i < spellings.length; i++) {
      take();
    }
    return found;
  }

  void expect(String... spellings) {
    for (String spelling : spellings) {
      if (!accept(spelling)) {
        throw unexpected();
      }
    }
  }

  String expect(Kind kind) {
    if (!at(kind)) {
      throw unexpected();
    }
    return take().value();
  }

  boolean atName() {
    return at(Kind.QUOTED_NAME) || (at(Kind.WORD) && !atOneOf(Names.RESERVED));
  }

  /** Whether a result's name comes next, without AS. */
  boolean atBareAlias() {
    return atName() && !atOneOf(Names.NO_BARE_ALIASES);
  }

  String name() {
    if (!atName()) {
      throw unexpected();
    }
    return take().value();
  }

  /** A name in a place where no keyword can stand, so that reserved words serve too. */
  String label() {
    return at(Kind.WORD) ? take().value() : expect(Kind.QUOTED_NAME);
  }

  /** Takes RESTRICT or CASCADE, and tells whether it was the latter. */
  boolean cascades() {
    return !accept("restrict") && accept("cascade");
  }

  /** A whole number with an optional sign. */
  int integer() {
    boolean negative = accept("-");
    if (!at(Kind.NUMBER) || !peek().value().matches("\\d{1,9}")) {
      throw unexpected();
    }
    return Integer.parseInt(take().value()) * (negative ? -1 : 1);
  }

  <T> List<T> commaList(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  <T> List<T> parenthesized(Supplier<T> item) {
    expect("(");
    List<T> items = commaList(item);
    expect(")");
    return items;
  }

  /** A list of names in parentheses; an empty one if none comes next. */
  List<String> optionalNames() {
    return at("(") ? parenthesized(this::name) : List.of();
  }

  /** Refuses the next word, as part of {@code construct}, if it is one of these. */
  void refuse(Set<String> words, String construct) {
    if (atOneOf(words)) {
      throw unsupported((construct + " " + Ascii.toUpperCase(peek().value())).trim());
    }
  }

  BelfryException unexpected() {
    return unexpected(peek());
  }

  BelfryException unexpected(Token token) {
    String place = token.kind() == Kind.END
        ? "the end of the text"
        : quote(text.substring(token.start(), token.end()));
    return lexer.failure(SqlError.SYNTAX, token.start(), "syntax error at " + place);
  }

  BelfryException unsupported(String construct) {
    return unsupported(peek(), construct);
  }

  BelfryException failure(SqlError kind, String message) {
    return lexer.failure(kind, peek().start(), message);
  }

  private BelfryException unsupported(Token token, String construct) {
    return lexer.failure(SqlError.NOT_SUPPORTED, token.start(), construct + " is not supported");
  }
}
