package dev.belfry.sql.executor.write;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.ChangeRows;
import dev.belfry.sql.syntax.WriteKind;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** UPDATE and DELETE, of the rows that its input has locked. */
public final class ChangeOperator extends WriteOperator {
  /** Gives the row at hand. */
  private final Function<Frame, Row> current;

  /** Null for DELETE. */
  private final @Nullable RowAssigner update;

  public ChangeOperator(ChangeRows step, StepCompiler compiler) {
    super(step, compiler);
    TableSource table = step.table();
    if (table.view() == null) {
      int position = expressions.positionOf(table.row());
      current = frame -> (Row) requireNonNull(frame.value(position));
    } else {
      current = new RowAssigner(
              table,
              IntStream.range(0, table.columns().size()).toArray(),
              step.viewRow(),
              expressions)::newRow;
    }
    update = step.assignments().values().isEmpty()
        ? null
        : updating(RowAssigner.of(step.table(), step.assignments(), expressions));
    writes.add(update == null ? WriteKind.DELETE : WriteKind.UPDATE);
  }

  @Override
  void write(TableWriter writer, Frame frame, WrittenRows written) {
    for (RowCursor rows = new RowCursor(input, frame, Demand.ALL); rows.next(); ) {
      Row locked = current.apply(frame);
      if (update != null) {
        written.addUnlessNull(locked, update.update(locked, writer, frame));
      } else if (writer.delete(locked)) {
        written.add(locked, null);
      }
    }
  }
}
