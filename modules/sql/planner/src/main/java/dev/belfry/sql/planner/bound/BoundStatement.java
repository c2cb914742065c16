package dev.belfry.sql.planner.bound;

import dev.belfry.api.Index;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.syntax.ExplainOptions;
import dev.belfry.sql.syntax.MergeMatch;
import dev.belfry.sql.syntax.RowAction;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A statement that reads or writes rows, with its names and types resolved. */
public sealed interface BoundStatement
    permits Select,
        BoundStatement.Write,
        BoundStatement.CallProcedure,
        BoundStatement.Explain,
        BoundStatement.CopyFrom,
        BoundStatement.CopyTo {
  /** A statement that changes one table. */
  sealed interface Write extends BoundStatement {
    List<Cte> with();

    TableSource table();

    Returning returning();
  }

  /**
   * Inserts the rows of VALUES. With a query there is one such row, of its outputs' variables.
   *
   * @param columns those that each row has values for, in the columns' types
   */
  record Insert(
      List<Cte> with,
      TableSource table,
      List<Variable> columns,
      List<List<BoundExpression>> rows,
      @Nullable Select query,
      @Nullable OnConflict onConflict,
      Returning returning)
      implements Write {}

  /** UPDATE or, without assignments, DELETE. */
  record Change(
      List<Cte> with,
      TableSource table,
      Assignments assignments,
      @Nullable Source from,
      @Nullable BoundExpression where,
      Returning returning)
      implements Write {}

  record Merge(
      List<Cte> with,
      TableSource table,
      Source source,
      BoundExpression on,
      List<MergeClause> clauses,
      Returning returning)
      implements Write {}

  /** The assignments of an INSERT are the new row's values. */
  record MergeClause(
      MergeMatch match,
      @Nullable BoundExpression condition,
      RowAction action,
      Assignments assignments) {
    public MergeClause map(UnaryOperator<BoundExpression> change) {
      return new MergeClause(
          match, Expressions.mapIfPresent(condition, change), action, assignments.map(change));
    }
  }

  /** Its columns are the procedure's outputs. */
  record CallProcedure(BoundExpression.Call call, List<Variable> columns)
      implements BoundStatement {}

  record Explain(BoundStatement statement, ExplainOptions options) implements BoundStatement {}

  record CopyFrom(TableSource table, List<Variable> columns, Map<String, String> options)
      implements BoundStatement {}

  record CopyTo(BoundStatement query, Map<String, String> options) implements BoundStatement {}

  /**
   * Without assignments it is DO NOTHING.
   *
   * @param arbiters the unique indexes that it applies to; with none, all
   * @param excluded the row that was proposed
   */
  record OnConflict(
      List<Index> arbiters,
      TableSource excluded,
      Assignments assignments,
      @Nullable BoundExpression where) {
    public OnConflict map(UnaryOperator<BoundExpression> change) {
      return new OnConflict(
          arbiters, excluded, assignments.map(change), Expressions.mapIfPresent(where, change));
    }
  }
}
