package dev.belfry.sql.plan;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.sql.copy.CopyFormat;
import dev.belfry.sql.copy.CopyIn;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.syntax.Statement.CopyFrom;
import dev.belfry.sql.type.ResultColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    Map<Integer, Object> defaults = new HashMap<>();
    for (Column<?> column : table.columns()) {
      if (column.defaultsToNow()) {
        defaults.put(table.position(column), frame.environment.now(column));
      }
    }
    Arrays.stream(positions).forEach(defaults::remove);
    CopyIn in = new CopyIn(
        format,
        table,
        positions,
        defaults,
        frame.environment.transaction().load(table),
        frame.environment.zone(),
        frame.reserve("a row of COPY"));
    return new Outcome(Rows.NONE, count -> "COPY " + count, in, null);
  }
}
