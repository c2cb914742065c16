package dev.belfry.sql.executor;

import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.Operators;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.plan.Plan.InsertRows;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** INSERT. */
final class InsertExecutable implements Executable {
  /** A query's rows beyond these are bulk-loaded, which needs little memory but the whole table. */
  private static final int MAX_INSERTED_ROWS = 50_000;

  private static final int MAX_SHORT_ROWS = 16;

  private final Table table;

  /** Null for VALUES. */
  private final @Nullable Operator query;

  /** One for each row of VALUES, or one for all the query's rows. */
  private final List<RowAssigner> rows;

  private final @Nullable ConflictAction onConflict;
  private final Returning returning;
  private final boolean mayLoad;

  InsertExecutable(InsertRows plan) {
    Insert insert = plan.statement();
    int[] positions = RowAssigner.positionsForNewRows(insert.table(), insert.columns());
    ExpressionCompiler expressions = new ExpressionCompiler(plan.input().outputs());
    table = insert.table().table();
    query = insert.query() == null ? null : Operators.compile(plan.input());
    rows = plan.rows().stream()
        .map(row -> new RowAssigner(insert.table(), positions, row, expressions))
        .toList();
    onConflict = insert.onConflict() == null
        ? null
        : new ConflictAction(insert.table(), insert.onConflict());
    returning = new Returning(insert.table(), insert.returning());
    mayLoad = plan.mayLoad();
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
    return query == null && rows.size() <= MAX_SHORT_ROWS;
  }

  @Override
  public Outcome run(Frame frame) {
    Returning.WrittenRows written = returning.new WrittenRows(frame);
    Consumer<Row> insert = onConflict == null
        ? row -> written.add(frame.transaction().insert(row))
        : onConflict.inserter(frame, written);
    if (query == null) {
      for (RowAssigner values : rows) {
        insert.accept(values.applyTo(table.row(), frame));
      }
      return written.outcome("INSERT 0");
    }
    for (RowCursor selected = new RowCursor(query, frame, Demand.ALL); selected.next(); ) {
      insert.accept(rows.get(0).applyTo(table.row(), frame));
      if (mayLoad && written.count() == MAX_INSERTED_ROWS) {
        written.addLoaded(loadRest(selected, frame));
        break;
      }
    }
    return written.outcome("INSERT 0");
  }

  @Override
  public List<String> explain(Frame frame, boolean analyze) {
    return Operator.above(
        "Insert on " + table.name(),
        query == null ? List.of("Values") : query.explain(frame, Demand.ALL, analyze));
  }

  private long loadRest(RowCursor selected, Frame frame) {
    try (Loader loader = frame.transaction().load(table)) {
      while (selected.next()) {
        loader.add(rows.get(0).applyTo(table.row(), frame));
      }
      return loader.finish();
    }
  }
}
