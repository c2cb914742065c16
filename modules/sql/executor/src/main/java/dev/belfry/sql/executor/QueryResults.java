package dev.belfry.sql.executor;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.SingleRowOperator;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Results;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The results of a query, which are computed row by row as the client reads them. */
final class QueryResults {
  private final Operator input;
  private final Evaluator[] results;

  /** Whether the results are just the input's values, in their order. */
  private final boolean passesRowsOn;

  QueryResults(Results plan, StepCompiler compiler) {
    List<BoundExpression> values = Output.expressionsOf(plan.columns());
    input = compiler.compile(plan.input());
    results = compiler.expressions(plan.input().outputs()).compileAll(values);
    passesRowsOn = values.equals(plan.input().outputs());
  }

  Outcome start(Frame frame) {
    if (input instanceof SingleRowOperator single) {
      return Outcome.selecting(new SingleResult(single.fetch(frame), frame));
    }
    RowCursor rows = new RowCursor(input, frame, Demand.ALL);
    @Nullable Object[] row = new Object[results.length];
    return Outcome.selecting(new ResultRows() {
      @Override
      public @Nullable Object @Nullable [] next() {
        return rows.next() ? fill(row, frame) : null;
      }

      @Override
      public void suspend() {
        Arrays.fill(row, null);
        rows.suspend();
      }
    });
  }

  private @Nullable Object[] fill(@Nullable Object[] row, Frame frame) {
    for (int i = 0; i < row.length; i++) {
      row[i] = Evaluator.valueOf(results[i], frame);
    }
    return row;
  }

  /** The short path: no batch, and no stream. */
  private final class SingleResult implements ResultRows {
    private final Frame frame;
    private @Nullable Object @Nullable [] unread;

    SingleResult(@Nullable Object @Nullable [] found, Frame frame) {
      this.unread = found;
      this.frame = frame;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      @Nullable Object[] found = unread;
      unread = null;
      return (found == null || passesRowsOn)
          ? found
          : fill(new Object[results.length], frame.at(found, 0));
    }
  }
}
