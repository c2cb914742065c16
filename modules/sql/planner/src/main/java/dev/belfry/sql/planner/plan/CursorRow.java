package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;

/** The row of a table that a cursor is on, as the cursor read it. */
public record CursorRow(TableSource table, String cursor) implements Plan.Leaf {
  @Override
  public List<Variable> outputs() {
    return table.variables();
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return this;
  }
}
