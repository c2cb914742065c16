package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps some of each row's values. */
public record Project(Plan input, List<Variable> outputs) implements Plan.Unary {
  public static Plan of(Plan input, List<Variable> outputs) {
    return input.outputs().equals(outputs) ? input : new Project(input, outputs);
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Project(inputs.apply(input), Plans.mapVariables(outputs, expressions));
  }
}
