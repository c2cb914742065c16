package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.function.UnaryOperator;

/** Updates the rows that its input has locked or, without assignments, deletes them. */
public record ChangeRows(Plan input, TableSource table, Assignments assignments, Returning returning)
    implements Plan.Writing {
  @Override
  public String command() {
    return assignments.values().isEmpty() ? "DELETE" : "UPDATE";
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    if (table.view() != null) {
      var unused = Expressions.map(table.columns(), expressions::apply); // they are its old row
    }
    return new ChangeRows(
        inputs.apply(input), table, assignments.map(expressions), returning.map(expressions));
  }
}
