package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import java.util.List;
import java.util.function.UnaryOperator;

/** Adds values to each row. */
public record Compute(Plan input, List<Output> values) implements Plan.Unary {
  public static Plan over(Plan input, List<Output> values) {
    return values.isEmpty() ? input : new Compute(input, values);
  }

  @Override
  public List<Variable> outputs() {
    return Expressions.concat(input.outputs(), Output.variablesOf(values));
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Compute(inputs.apply(input), Output.mapAll(values, expressions));
  }
}
