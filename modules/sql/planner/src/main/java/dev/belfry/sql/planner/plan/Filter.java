package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import java.util.function.UnaryOperator;

/** Passes on the rows for which a condition holds. */
public record Filter(Plan input, BoundExpression condition) implements Plan.Unary {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Filter(inputs.apply(input), expressions.apply(condition));
  }
}
