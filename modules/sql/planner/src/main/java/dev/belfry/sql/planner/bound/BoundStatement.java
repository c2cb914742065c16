package dev.belfry.sql.planner.bound;

import com.google.common.collect.Lists;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.LockWait;
import dev.belfry.api.Table;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that reads or writes rows, with its names and types resolved. */
public sealed interface BoundStatement {
  /**
   * A query. If it is grouped, then its outputs, HAVING and order read nothing but aggregates and
   * the expressions of {@code groupBy}.
   */
  record Select(
      boolean distinct,
      List<Output> outputs,
      @Nullable Source from,
      @Nullable BoundExpression where,
      boolean isGrouped,
      List<BoundExpression> groupBy,
      @Nullable BoundExpression having,
      List<OrderKey> orderBy,
      @Nullable BoundExpression limit,
      @Nullable BoundExpression offset,
      @Nullable LockWait lock)
      implements BoundStatement {}

  /**
   * Inserts the rows of VALUES. With a query there is one such row, of its outputs' variables.
   *
   * @param columns those that each row has values for, in the columns' types
   */
  record Insert(
      TableSource table,
      List<Variable> columns,
      List<List<BoundExpression>> rows,
      @Nullable Select query,
      @Nullable OnConflict onConflict,
      List<Output> returning)
      implements BoundStatement {}

  record Update(
      TableSource table,
      List<Output> assignments,
      @Nullable BoundExpression where,
      List<Output> returning)
      implements BoundStatement {}

  record Delete(TableSource table, @Nullable BoundExpression where, List<Output> returning)
      implements BoundStatement {}

  record Explain(BoundStatement statement, boolean analyze, boolean verbose)
      implements BoundStatement {}

  record CopyFrom(TableSource table, List<Variable> columns, Map<String, String> options)
      implements BoundStatement {}

  record CopyTo(BoundStatement query, Map<String, String> options) implements BoundStatement {}

  /** Gives a variable the value of an expression. */
  record Output(Variable variable, BoundExpression expression) {
    public static List<Variable> variablesOf(List<Output> outputs) {
      return Lists.transform(outputs, Output::variable);
    }

    public static List<BoundExpression> expressionsOf(List<Output> outputs) {
      return Lists.transform(outputs, Output::expression);
    }
  }

  record OrderKey(BoundExpression expression, boolean descending, boolean nullsFirst) {
    public OrderKey on(BoundExpression other) {
      return new OrderKey(other, descending, nullsFirst);
    }
  }

  /**
   * Without assignments it is DO NOTHING.
   *
   * @param arbiters the unique indexes that it applies to; with none, all
   * @param excluded the row that was proposed
   */
  record OnConflict(
      List<Index> arbiters,
      TableSource excluded,
      List<Output> assignments,
      @Nullable BoundExpression where) {}

  /** What FROM reads. */
  sealed interface Source {
    String alias();

    List<Variable> columns();
  }

  /**
   * One use of a table.
   *
   * @param indexes the primary one first
   * @param row stands for the stored row itself, by which it is locked or changed. The ids of the
   *     columns follow its own.
   */
  record TableSource(String alias, List<Index> indexes, Variable row, List<Variable> columns)
      implements Source {
    public Table table() {
      return indexes.get(0).table();
    }

    /** The position in the table of one of its columns; negative for any other variable. */
    public int positionOf(Variable variable) {
      int position = variable.id() - row.id() - 1;
      return position < columns.size() ? position : -1;
    }

    public Column<?> columnOf(Variable variable) {
      return table().columns().get(positionOf(variable));
    }

    public Variable variableOf(Column<?> column) {
      return columns.get(table().position(column));
    }
  }

  record FunctionSource(String alias, Call call, List<Variable> columns) implements Source {}
}
