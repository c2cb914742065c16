package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Window;
import dev.belfry.sql.planner.bound.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Adds the values of window calls that share their partitions and order, in which the rows come.
 */
public record WindowStep(Plan input, List<Output> calls) implements Plan.Unary {
  /** That of the first call. The others differ at most in their frames. */
  public Window window() {
    return ((WindowCall) calls.get(0).expression()).window();
  }

  @Override
  public List<Variable> outputs() {
    return Expressions.concat(input.outputs(), Output.variablesOf(calls));
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new WindowStep(inputs.apply(input), Output.mapAll(calls, expressions));
  }
}
