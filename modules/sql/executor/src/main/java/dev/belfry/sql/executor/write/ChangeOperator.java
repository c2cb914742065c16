package dev.belfry.sql.executor.write;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.planner.plan.ChangeRows;
import org.jspecify.annotations.Nullable;

/** UPDATE and DELETE, of the rows that its input has locked. */
public final class ChangeOperator extends WriteOperator {
  private final int rowPosition;

  /** Null for DELETE. */
  private final @Nullable RowAssigner update;

  public ChangeOperator(ChangeRows step, StepCompiler compiler) {
    super(step, compiler);
    rowPosition = expressions.positionOf(step.table().row());
    update = step.assignments().values().isEmpty() ? null : RowAssigner.of(step.table(), step.assignments(), expressions);
  }

  @Override
  void write(Frame frame, WrittenRows written) {
    for (RowCursor rows = new RowCursor(input, frame, Demand.ALL); rows.next(); ) {
      Row locked = (Row) requireNonNull(frame.value(rowPosition));
      if (update == null) {
        frame.transaction().delete(locked);
      }
      written.add(locked, update == null ? null : update.update(locked, frame));
    }
  }
}
