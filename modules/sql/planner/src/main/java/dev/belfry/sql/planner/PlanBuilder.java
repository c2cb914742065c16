package dev.belfry.sql.planner;

import dev.belfry.api.LockWait;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.BoundStatement.CopyFrom;
import dev.belfry.sql.planner.bound.BoundStatement.CopyTo;
import dev.belfry.sql.planner.bound.BoundStatement.Delete;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.BoundStatement.FunctionSource;
import dev.belfry.sql.planner.bound.BoundStatement.Insert;
import dev.belfry.sql.planner.bound.BoundStatement.Select;
import dev.belfry.sql.planner.bound.BoundStatement.Source;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.BoundStatement.Update;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plan.ChangeRows;
import dev.belfry.sql.planner.plan.Plan.DescribePlan;
import dev.belfry.sql.planner.plan.Plan.ExportRows;
import dev.belfry.sql.planner.plan.Plan.Filter;
import dev.belfry.sql.planner.plan.Plan.FunctionScan;
import dev.belfry.sql.planner.plan.Plan.InsertRows;
import dev.belfry.sql.planner.plan.Plan.LoadRows;
import dev.belfry.sql.planner.plan.Plan.LockRows;
import dev.belfry.sql.planner.plan.Plan.OneRow;
import dev.belfry.sql.planner.plan.Plan.Results;
import dev.belfry.sql.planner.plan.Plan.TableScan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells a statement out as steps, in the order that SQL defines. It makes no choice. */
record PlanBuilder(VariableFactory variables, StatementCatalog catalog) {
  Plan build(BoundStatement statement) {
    if (statement instanceof Select select) {
      return new QueryBuilder(variables, select).build();
    } else if (statement instanceof Insert insert) {
      return insert(insert);
    } else if (statement instanceof Update update) {
      return new ChangeRows(
          locked(update.table(), update.where()),
          update.table(),
          update.assignments(),
          update.returning());
    } else if (statement instanceof Delete delete) {
      return new ChangeRows(
          locked(delete.table(), delete.where()), delete.table(), List.of(), delete.returning());
    } else if (statement instanceof Explain explain) {
      return new DescribePlan(build(explain.statement()), explain);
    } else if (statement instanceof CopyFrom copy) {
      return new LoadRows(copy);
    }
    CopyTo copy = (CopyTo) statement;
    return new ExportRows(build(copy.query()), copy.options());
  }

  /** The rows of a source that pass a condition. */
  static Plan rowsOf(@Nullable Source source, @Nullable BoundExpression where) {
    Plan rows = new OneRow();
    if (source instanceof TableSource table) {
      List<Variable> outputs = new ArrayList<>(table.columns());
      outputs.add(table.row());
      rows = new TableScan(table, List.of(), null, outputs);
    } else if (source instanceof FunctionSource function) {
      rows = new FunctionScan(function);
    }
    return where == null ? rows : new Filter(rows, where);
  }

  private static Plan locked(TableSource table, @Nullable BoundExpression where) {
    return new LockRows(rowsOf(table, where), table, LockWait.WAIT, where);
  }

  /** Each output of a query is used once, so it is computed as its row is inserted. */
  private Plan insert(Insert insert) {
    Select select = insert.query();
    if (select == null) {
      return new InsertRows(new OneRow(), insert, insert.rows(), false);
    }
    Results query = new QueryBuilder(variables, select).build();
    List<Variable> selected = query.outputs();
    List<BoundExpression> row = new ArrayList<>(insert.rows().get(0));
    row.replaceAll(value -> Expressions.replace(
        value,
        part -> part instanceof Variable
            ? query.columns().get(selected.indexOf(part)).expression()
            : null));
    boolean mayLoad = select.lock() == null
        && insert.onConflict() == null
        && insert.returning().isEmpty()
        && !catalog.routinesUseTransaction();
    return new InsertRows(query.input(), insert, List.of(row), mayLoad);
  }
}
