package dev.belfry.sql.executor;

import dev.belfry.sql.executor.expression.ColumnReader;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.Operators;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.SingleRowOperator;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Plan.KeyLookup;
import dev.belfry.sql.planner.plan.Plan.LockRows;
import dev.belfry.sql.planner.plan.Plan.OneRow;
import dev.belfry.sql.planner.plan.Plan.Results;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SELECT. Its results are computed row by row, as the client reads them. */
final class QueryExecutable implements Executable {
  private final List<Variable> columns;
  private final Operator input;
  private final Evaluator[] results;

  /** Whether the results are just the input's values, in their order. */
  private final boolean passesRowsOn;

  private final boolean locks;
  private final boolean scans;

  QueryExecutable(Results plan) {
    columns = plan.outputs();
    input = Operators.compile(plan.input());
    results = new ExpressionCompiler(plan.input().outputs()).compileAll(plan.expressions());
    passesRowsOn = plan.expressions().equals(plan.input().outputs());
    locks = plan.contains(step -> step instanceof LockRows);
    scans = plan.contains(
        step -> step.inputs().isEmpty() && !(step instanceof KeyLookup || step instanceof OneRow));
  }

  @Override
  public List<Variable> columns() {
    return columns;
  }

  @Override
  public boolean returnsRows() {
    return true;
  }

  @Override
  public boolean writes() {
    return locks;
  }

  @Override
  public boolean isShort() {
    return !scans && !locks;
  }

  @Override
  public Outcome run(Frame frame) {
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

  @Override
  public List<String> explain(Frame frame, boolean analyze) {
    return input.explain(frame, Demand.ALL, analyze);
  }

  private @Nullable Object[] fill(@Nullable Object[] row, Frame frame) {
    for (int i = 0; i < row.length; i++) {
      row[i] = results[i] instanceof ColumnReader column
          ? frame.value(column.position())
          : results[i].evaluate(frame);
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
