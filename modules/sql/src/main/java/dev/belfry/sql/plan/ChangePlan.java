package dev.belfry.sql.plan;

import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.plan.Source.Wish;
import dev.belfry.sql.syntax.Statement.Change;
import dev.belfry.sql.type.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** UPDATE and DELETE. The scan does not see the statement's own writes. */
final class ChangePlan implements Plan {
  private static final Wish WHOLE_ROWS = new Wish(List.of(), Long.MAX_VALUE, true);

  private final TableSource source;

  /** Null for DELETE. */
  private final @Nullable Assignments update;

  private final Projection returning;

  ChangePlan(Planner planner, Change change) {
    source = new TableSource(planner, change.table(), change.where(), true);
    update = change.assignments().isEmpty()
        ? null
        : Assignments.of(planner.binder, source.table, change.assignments(), source.scope());
    returning = Projection.returning(planner.binder, change.returning(), source.scope());
  }

  @Override
  public List<ResultColumn> columns() {
    return returning.columns;
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public boolean isShort() {
    return source.isSingleRow();
  }

  @Override
  public Outcome run(Frame frame) {
    Written written = new Written(returning, frame);
    try (Rows rows = source.access(frame, WHOLE_ROWS).open()) {
      for (Values seen = rows.next(); seen != null; seen = rows.next()) {
        TableRow newest = source.lockIfStillMatching((TableRow) seen, LockWait.WAIT, frame);
        if (newest != null) {
          written.add(change(newest, frame));
        }
      }
    }
    return written.outcome(update == null ? "DELETE" : "UPDATE");
  }

  @Override
  public List<String> explain(Frame frame, boolean analyze) {
    return ExplainPlan.above(
        (update == null ? "Delete on " : "Update on ") + source.table.name(),
        source.access(frame, WHOLE_ROWS).explain(analyze));
  }

  /** Returns the row that RETURNING sees. */
  private Row change(TableRow locked, Frame frame) {
    WriteTransaction transaction = frame.environment.transaction();
    if (update == null) {
      transaction.delete(locked.row());
      return locked.row();
    }
    Row changed = update.applyTo(locked.row().toBuilder(), frame.at(locked));
    return transaction.update(locked.row(), old -> changed).orElseThrow();
  }
}
