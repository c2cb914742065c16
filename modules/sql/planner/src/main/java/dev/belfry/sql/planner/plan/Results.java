package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Output;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives the client a row for each of its input's. */
public record Results(Plan input, List<Output> columns) implements Plan.Unary {
  @Override
  public List<Variable> outputs() {
    return Output.variablesOf(columns);
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Results(inputs.apply(input), Output.mapAll(columns, expressions));
  }
}
