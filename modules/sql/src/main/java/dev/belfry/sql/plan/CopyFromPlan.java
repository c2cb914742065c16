package dev.belfry.sql.plan;

import dev.belfry.api.Table;
import dev.belfry.sql.copy.CopyFormat;
import dev.belfry.sql.copy.CopyIn;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.syntax.Statement.CopyFrom;
import dev.belfry.sql.type.ResultColumn;
import java.util.List;

/** COPY FROM STDIN. */
final class CopyFromPlan implements Plan {
  private final Table table;
  private final int[] positions;
  private final CopyFormat format;

  CopyFromPlan(Planner planner, CopyFrom copy) {
    table = planner.use(copy.table(), false).get(0).table(); // the load takes its own lock
    positions = Assignments.positionsOf(table, copy.columns(), Failure.DUPLICATE_COLUMN);
    format = CopyFormat.of(copy.options());
  }

  @Override
  public List<ResultColumn> columns() {
    return List.of();
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public Outcome run(Frame frame) {
    CopyIn in = new CopyIn(
        format,
        table,
        positions,
        frame.environment.transaction().load(table),
        frame.environment.zone());
    return new Outcome(Rows.NONE, count -> "COPY " + count, in, null);
  }
}
