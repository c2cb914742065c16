package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Updates the rows that its input has locked or, without assignments, deletes them.
 *
 * @param viewRow the values of the row to change, if it is a view's and so is not stored
 */
public record ChangeRows(
    Plan input,
    TableSource table,
    List<BoundExpression> viewRow,
    Assignments assignments,
    Returning returning)
    implements Plan.Writing {
  @Override
  public String command() {
    return assignments.values().isEmpty() ? "DELETE" : "UPDATE";
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {

    return new ChangeRows(
        inputs.apply(input),
        table,
        Expressions.map(viewRow, expressions),
        assignments.map(expressions),
        returning.map(expressions));
  }
}
