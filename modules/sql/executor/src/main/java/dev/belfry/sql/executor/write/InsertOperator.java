package dev.belfry.sql.executor.write;

import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.InsertRows;
import dev.belfry.sql.syntax.WriteKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INSERT. */
public final class InsertOperator extends WriteOperator {
  /** A query's rows beyond these are bulk-loaded, which needs little memory. */
  private static final int MAX_INSERTED_ROWS = 50_000;

  /** One for each row of VALUES, or one for all the query's rows. */
  private final List<RowAssigner> rows;

  private final @Nullable ConflictAction onConflict;
  private final boolean mayLoad;

  public InsertOperator(InsertRows step, StepCompiler compiler) {
    super(step, compiler);
    int[] positions = RowAssigner.positionsForNewRows(step.table(), step.columns());
    writes.add(WriteKind.INSERT);
    rows = Expressions.map(
        step.rows(), row -> new RowAssigner(step.table(), positions, row, expressions));
    onConflict = step.onConflict() == null
        ? null
        : new ConflictAction(step.table(), step.onConflict(), compiler, this::updating);
    mayLoad = step.mayLoad();
  }

  @Override
  void write(TableWriter writer, Frame frame, WrittenRows written) {
    for (RowCursor selected = new RowCursor(input, frame, Demand.ALL); selected.next(); ) {
      for (RowAssigner values : rows) {
        Row row = values.newRow(frame);
        if (onConflict == null) {
          written.addUnlessNull(null, writer.insert(row));
        } else {
          onConflict.insert(row, writer, frame, written);
        }
      }
      if (mayLoad && written.count() == MAX_INSERTED_ROWS) {
        written.addLoaded(loadRest(selected, writer, frame));
        return;
      }
    }
  }

  private long loadRest(RowCursor selected, TableWriter writer, Frame frame) {
    try (Loader loader = writer.load()) {
      while (selected.next()) {
        loader.add(rows.get(0).newRow(frame));
      }
      return loader.finish();
    }
  }
}
