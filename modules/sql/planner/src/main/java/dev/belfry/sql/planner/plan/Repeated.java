package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/** Two ways to the same rows: one for the first runs, and one that pays only if there are more. */
public record Repeated(Plan first, Plan later) implements Plan {
  @Override
  public List<Variable> outputs() {
    return first.outputs();
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Repeated(inputs.apply(first), inputs.apply(later));
  }
}
