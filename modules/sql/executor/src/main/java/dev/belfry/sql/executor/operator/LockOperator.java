package dev.belfry.sql.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.plan.Plan.LockRows;
import java.util.List;

/** Locks rows one at a time, so that only those are locked that its reader takes. */
final class LockOperator implements Operator {
  private final Operator input;
  private final LockWait lockWait;
  private final int rowPosition;
  private final RowReader reader;
  private final Evaluator recheck;

  LockOperator(Operator input, LockRows step, ExpressionCompiler expressions) {
    this.input = input;
    lockWait = step.lockWait();
    rowPosition = expressions.positionOf(step.table().row());
    reader = new RowReader(step.table(), expressions.layout());
    recheck = expressions.condition(step.recheck());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    RowStream rows = input.open(frame, demand.roughly());
    return wanted -> {
      Batch batch = rows.next(1);
      while (batch != null && !lock(batch, frame)) {
        batch = rows.next(1);
      }
      return batch;
    };
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return Operator.above("LockRows", input.explain(frame, demand.roughly(), analyze));
  }

  /** Puts the row's newest state in its place. False if that is gone or no longer passes WHERE. */
  private boolean lock(Batch single, Frame frame) {
    Row seen = (Row) requireNonNull(single.values()[rowPosition]);
    Row newest = frame.transaction().lock(seen, lockWait).orElse(null);
    if (newest == null) {
      return false;
    }
    if (newest.equals(seen)) {
      single.values()[rowPosition] = newest;
      return true;
    }
    reader.read(newest, single.values(), 0);
    return recheck.isTrue(single.focus(0, frame));
  }
}
