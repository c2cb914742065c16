package dev.belfry.sql.executor.operator;

import com.google.common.base.Ascii;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.ExpressionPrinter;
import dev.belfry.sql.planner.bound.Expressions;

/** Drops the rows of a stream for which a condition does not hold. */
record RowFilter(BoundExpression condition, Evaluator test, boolean isVolatile) {
  private static final int MAX_SHOWN_CHARS = 200;

  RowFilter(BoundExpression condition, ExpressionCompiler expressions) {
    this(condition, expressions.compile(condition), Expressions.isVolatile(condition));
  }

  RowStream apply(RowStream input, Frame frame) {
    return keeping(test, isVolatile, input, frame);
  }

  static RowStream keeping(Evaluator test, boolean oneAtATime, RowStream input, Frame frame) {
    return wanted -> {
      Batch batch;
      do {
        batch = input.next(oneAtATime ? 1 : wanted);
        if (batch != null) {
          batch.keepIf(test, frame);
        }
      } while (batch != null && batch.size() == 0);
      return batch;
    };
  }

  /** A condition as EXPLAIN shows it. */
  static String show(BoundExpression condition) {
    return Ascii.truncate(new ExpressionPrinter(false).print(condition), MAX_SHOWN_CHARS, "...");
  }

  @Override
  public String toString() {
    return "Filter: " + show(condition);
  }
}
