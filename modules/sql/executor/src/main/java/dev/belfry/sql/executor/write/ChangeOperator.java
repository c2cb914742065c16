package dev.belfry.sql.executor.write;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.planner.plan.ChangeRows;
import dev.belfry.sql.syntax.WriteKind;
import org.jspecify.annotations.Nullable;

/** UPDATE and DELETE, of the rows that its input has locked. */
public final class ChangeOperator extends WriteOperator {
  private final int rowPosition;

  /** Null for DELETE. */
  private final @Nullable RowAssigner update;

  public ChangeOperator(ChangeRows step, StepCompiler compiler) {
    super(step, compiler);
    rowPosition = expressions.positionOf(step.table().row());
    update = step.assignments().values().isEmpty() ? null : updating(RowAssigner.of(step.table(), step.assignments(), expressions));
    writes.add(update == null ? WriteKind.DELETE : WriteKind.UPDATE);
  }

  @Override
  void write(TableWriter writer, Frame frame, WrittenRows written) {
    for (RowCursor rows = new RowCursor(input, frame, Demand.ALL); rows.next(); ) {
      Row locked = (Row) requireNonNull(frame.value(rowPosition));
      if (update != null) {
        written.addUnlessNull(locked, update.update(locked, writer, frame));
      } else if (writer.delete(locked)) {
        written.add(locked, null);
      }
    }
  }
}
