package dev.belfry.sql.executor;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.Operators;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Plan.ChangeRows;
import dev.belfry.sql.planner.plan.Plan.KeyLookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** UPDATE and DELETE. The scan does not see the statement's own writes. */
final class ChangeExecutable implements Executable {
  private final String table;
  private final Operator lockedRows;
  private final int rowPosition;
  private final Returning returning;
  private final boolean byKey;

  /** Null for DELETE. */
  private final @Nullable RowAssigner update;

  ChangeExecutable(ChangeRows plan) {
    ExpressionCompiler expressions = new ExpressionCompiler(plan.input().outputs());
    table = plan.table().table().name();
    lockedRows = Operators.compile(plan.input());
    rowPosition = expressions.positionOf(plan.table().row());
    returning = new Returning(plan.table(), plan.returning());
    byKey = plan.contains(step -> step instanceof KeyLookup);
    update = plan.assignments().isEmpty()
        ? null
        : RowAssigner.of(plan.table(), plan.assignments(), expressions);
  }

  @Override
  public List<Variable> columns() {
    return returning.columns;
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public boolean isShort() {
    return byKey;
  }

  @Override
  public Outcome run(Frame frame) {
    Returning.WrittenRows written = returning.new WrittenRows(frame);
    for (RowCursor rows = new RowCursor(lockedRows, frame, Demand.ALL); rows.next(); ) {
      written.add(change((Row) requireNonNull(frame.value(rowPosition)), frame));
    }
    return written.outcome(update == null ? "DELETE" : "UPDATE");
  }

  @Override
  public List<String> explain(Frame frame, boolean analyze) {
    return Operator.above(
        (update == null ? "Delete on " : "Update on ") + table,
        lockedRows.explain(frame, Demand.ALL, analyze));
  }

  /** Returns the row that RETURNING sees. */
  private Row change(Row locked, Frame frame) {
    if (update == null) {
      frame.transaction().delete(locked);
      return locked;
    }
    Row changed = update.applyTo(locked.toBuilder(), frame);
    return frame.transaction().update(locked, old -> changed).orElseThrow();
  }
}
