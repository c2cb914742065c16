package dev.belfry.sql.executor.operator;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.Row;
import dev.belfry.api.Savepoint;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowSet;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.LockRows;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Locks rows one at a time, so that only those are locked that its reader takes. */
public final class LockOperator implements Operator {
  /** A table whose rows are locked, with the place of its row. */
  private record Locked(LockRows.Target target, int position, RowReader reader) {}

  /** Changes the row at hand, and tells whether it is kept. */
  private interface Recheck {
    boolean apply(@Nullable Object[] row, Frame frame);
  }

  private final Operator input;
  private final List<Locked> tables;
  private final List<Recheck> rechecks = new ArrayList<>();
  private final boolean readsAhead;
  private final LockRows.Purpose purpose;

  /**
   * Whether a row that is dropped is unlocked again. Going back would undo a subquery's locks too.
   */
  private final boolean unlocks;

  public LockOperator(LockRows step, StepCompiler compiler) {
    ExpressionCompiler expressions = compiler.expressions(step.outputs());
    List<Variable> layout = expressions.layout();
    input = compiler.compile(step.input());
    tables = Expressions.map(
        step.targets(),
        one -> new Locked(
            one, expressions.positionOf(one.table().row()), new RowReader(one.table(), layout)));
    for (LockRows.Recheck recheck : step.rechecks()) {
      if (recheck instanceof LockRows.Retest test) {
        rechecks.add(retest(test, expressions));
      } else if (recheck instanceof LockRows.Recompute again && layout.contains(again.variable())) {
        rechecks.add(recompute(again, expressions));
      }
    }
    purpose = step.purpose();
    readsAhead = step.isForWrite() && !Plans.isVolatile(step.input());
    unlocks = !step.isForWrite()
        && Plans.subqueriesOf(step).stream().noneMatch(SubPlan::isVolatile)
        && step.expressions().stream().noneMatch(Expressions::isVolatile);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    RowStream stream = input.open(frame, demand.roughly());
    RowCursor rows = new RowCursor(readsAhead ? stream : wanted -> stream.next(1), frame);
    Predicate<Row> isFirstMeeting = firstMeetings(frame);
    return wanted -> {
      while (rows.next()) {
        @Nullable Object[] row = rows.copy();
        rows.suspend();
        if (unlocks ? lockOrUnlock(row, frame) : lock(row, isFirstMeeting, frame)) {
          return new Batch(row);
        }
      }
      return null;
    };
  }

  /** Tells of each row whether the statement is sure not to have changed it itself. */
  private Predicate<Row> firstMeetings(Frame frame) {
    if (purpose != LockRows.Purpose.JOINED_WRITE) {
      return any -> purpose == LockRows.Purpose.SOLE_WRITE;
    }
    RowSet met = new RowSet(List.of(Types.BYTEA), frame);
    return row -> met.add(new Object[] {frame.transaction().unchecked().save(row)});
  }

  private boolean lockOrUnlock(@Nullable Object[] row, Frame frame) {
    Savepoint before = frame.transaction().savepoint();
    boolean isKept = lock(row, any -> false, frame);
    if (!isKept) {
      before.rollback();
    }
    before.release();
    return isKept;
  }

  /** Puts the newest states in. False if one is gone, or the statement itself has changed it. */
  private boolean lock(@Nullable Object[] row, Predicate<Row> isFirstMeeting, Frame frame) {
    boolean hasChanged = false;
    for (Locked table : tables) {
      if (row[table.position] instanceof Row seen) {
        boolean isNew = isFirstMeeting.test(seen);
        Row newest = frame
            .transaction()
            .lock(seen, table.target.strength(), table.target.lockWait())
            .orElse(null);
        if (newest == null || frame.hasChanged(newest)) {
          if (isNew
              && frame.hasChanged(
                  requireNonNullElse(newest, seen))) { // skipping it would lose the write
            throw SqlError.CHANGED_BY_TRIGGER.because("a trigger or function has changed a row of "
                + quote(seen.table().name()) + " that the statement has yet to change");
          }
          return false;
        }
        row[table.position] = newest;
        if (!newest.equals(seen)) {
          table.reader.read(newest, row);
          hasChanged = true;
        }
      }
    }
    return !hasChanged
        || rechecks.stream().allMatch(recheck -> recheck.apply(row, frame.at(row, 0)));
  }

  private static Recheck retest(LockRows.Retest test, ExpressionCompiler expressions) {
    Evaluator condition = expressions.compile(test.condition());
    int[] optional = test.optional().stream()
        .mapToInt(expressions.layout()::indexOf)
        .filter(at -> at >= 0)
        .toArray();
    return (row, frame) -> {
      if (condition.isTrue(frame)) {
        return true;
      }
      Arrays.stream(optional).forEach(position -> row[position] = null);
      return !test.optional().isEmpty();
    };
  }

  private static Recheck recompute(LockRows.Recompute again, ExpressionCompiler expressions) {
    Evaluator value = expressions.compile(again.value());
    int position = expressions.positionOf(again.variable());
    return (row, frame) -> {
      row[position] = value.evaluate(frame);
      return true;
    };
  }
}
