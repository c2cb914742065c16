package dev.belfry.sql.planner;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static java.util.stream.Collectors.toSet;

import dev.belfry.api.LockWait;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundStatement.Change;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.Merge;
import dev.belfry.sql.planner.bound.BoundStatement.MergeClause;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.BoundStatement.Write;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.ChangeRows;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.CursorRow;
import dev.belfry.sql.planner.plan.InsertRows;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.LockRows;
import dev.belfry.sql.planner.plan.MergeRows;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.JoinKind;
import dev.belfry.sql.syntax.MergeMatch;
import dev.belfry.sql.syntax.RowAction;
import java.util.List;
import java.util.Set;

/** Spells out the statements that change a table. */
record WriteBuilder(PlanBuilder plans) {
  Plan build(Write write) {
    if (write instanceof Insert insert) {
      return insert(insert);
    }
    return write instanceof Change change ? change(change) : merge((Merge) write);
  }

  private Plan insert(Insert insert) {
    Select query = insert.query();
    Steps steps = new Steps(
        plans, query == null ? Values.ONE_ROW : plans.as(query.columns(), plans.query(query)));
    steps.expandSets(insert.rows().get(0));
    OnConflict conflict = insert.onConflict();
    boolean mayLoad = query != null
        && conflict == null
        && insert.returning().versions().isEmpty()
        && !plans.catalog.routinesUseTransaction()
        && isOnlyWrite();
    return new InsertRows(
        steps.plan,
        insert.table(),
        insert.columns(),
        Expressions.map(insert.rows(), row -> Expressions.map(row, steps::current)),
        conflict == null ? null : conflict.map(plans::resolve),
        insert.returning().map(plans::resolve),
        mayLoad);
  }

  private Plan change(Change change) {
    TableSource table = change.table();
    RowLocks locks = new RowLocks(plans);
    LockRows.Target target =
        new LockRows.Target(table, change.assignments().strengthOn(table), LockWait.WAIT);
    Plan rows = locks.holdingSubqueries(rowsOf(change));
    return locks.around(new ChangeRows(
        table.view() != null ? rows : locks.lock(rows, List.of(target), purposeOf(change)),
        table,
        table.view() == null ? List.of() : Expressions.map(table.columns(), plans::resolve),
        change.assignments().map(plans::resolve),
        change.returning().map(plans::resolve)));
  }

  private LockRows.Purpose purposeOf(Change change) {
    boolean mayRunRoutines = !plans.catalog.dependencies().isQuick();
    if (!mayRunRoutines || !isOnlyWrite()) {
      return LockRows.Purpose.WRITE;
    }
    return change.from() == null ? LockRows.Purpose.SOLE_WRITE : LockRows.Purpose.JOINED_WRITE;
  }

  private boolean isOnlyWrite() {
    return plans.catalog.dependencies().tables().stream()
            .filter(Dependencies.TableUse::writes)
            .count()
        == 1;
  }

  private Plan rowsOf(Change change) {
    TableSource table = change.table();
    Source others = change.from();
    if (change.where() instanceof BoundExpression.CurrentOf current) {
      if (table.view() != null) {
        throw SqlError.NOT_SUPPORTED.because("WHERE CURRENT OF is not supported for a view");
      }
      Plan row = new CursorRow(table, current.cursor());
      return others == null
          ? row
          : Join.of(JoinKind.INNER, row, plans.rowsOf(others, null), null, List.of());
    }
    return plans.rowsOf(others == null ? table : JoinSource.listing(table, others), change.where());
  }

  private Plan merge(Merge merge) {
    Set<MergeMatch> acting = merge.clauses().stream()
        .filter(clause -> clause.action() != RowAction.NOTHING)
        .map(MergeClause::match)
        .collect(toSet());
    boolean keepsSource = acting.contains(MergeMatch.NOT_MATCHED);
    JoinKind kind = acting.contains(MergeMatch.NOT_MATCHED_BY_SOURCE)
        ? (keepsSource ? JoinKind.FULL : JoinKind.RIGHT)
        : (keepsSource ? JoinKind.LEFT : JoinKind.INNER);
    Output inSource = plans.variables.output("in_source", Constant.of(BOOL, true));
    Plan source = new Compute(plans.rowsOf(merge.source(), null), List.of(inSource));
    BoundExpression on = plans.resolve(merge.on());
    return new MergeRows(
        Join.of(kind, source, plans.scan(merge.table()), on, List.of()),
        merge.table(),
        inSource.variable(),
        on,
        Expressions.map(merge.clauses(), clause -> clause.map(plans::resolve)),
        merge.returning().map(plans::resolve));
  }
}
