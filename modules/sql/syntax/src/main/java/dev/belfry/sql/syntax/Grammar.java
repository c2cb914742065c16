package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parsers of one text that call each other. */
final class Grammar {
  /** The parsers take several frames of the stack for each parenthesis or call. */
  static final int MAX_NESTING = 128;

  final TokenStream in;
  final ExpressionParser expressions;
  final OperandParser operands;
  final QueryParser queries = new QueryParser(this);
  final WriteParser writes = new WriteParser(this);
  final TableAsParser tablesAs = new TableAsParser(this);
  private int nesting;

  Grammar(TokenStream in) {
    this.in = in;
    this.expressions = new ExpressionParser(this);
    this.operands = new OperandParser(this);
  }

  void descend() {
    if (++nesting > MAX_NESTING) {
      throw in.failure(
          SqlError.TOO_COMPLEX,
          "parentheses and calls nest at most " + MAX_NESTING + " levels deep");
    }
  }

  boolean isOutermost() {
    return nesting == 0;
  }

  void ascend() {
    nesting--;
  }

  /** The expression after a keyword, if that comes next. */
  @Nullable
  Expression optional(String keyword) {
    return in.accept(keyword) ? expressions.expression() : null;
  }

  /** The same in parentheses. */
  <T> T enclosed(Supplier<T> inside) {
    in.expect("(");
    descend();
    T parsed = inside.get();
    ascend();
    in.expect(")");
    return parsed;
  }
}
