package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Source;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that an expression has one value for each group. */
record GroupingCheck(@Nullable Source source, List<BoundExpression> keys) {
  static boolean hasAggregate(BoundExpression expression) {
    return Expressions.contains(expression, part -> part instanceof AggregateCall);
  }

  /**
   * A column that the primary key among the keys decides is added to them, which splits no group.
   */
  void check(BoundExpression expression) {
    if (expression instanceof AggregateCall || keys.contains(expression)) {
      return;
    }
    if (expression instanceof Variable column) {
      if (!hasPrimaryKey()) {
        throw SqlError.GROUPING.because(
            "column " + quote(column.name()) + " must be in GROUP BY or in an aggregate");
      }
      keys.add(column);
    }
    expression.operands().forEach(this::check);
  }

  private boolean hasPrimaryKey() {
    return source instanceof TableSource table
        && !table.table().primaryKey().isEmpty()
        && table.table().primaryKey().stream()
            .allMatch(key -> keys.contains(table.variableOf(key)));
  }
}
