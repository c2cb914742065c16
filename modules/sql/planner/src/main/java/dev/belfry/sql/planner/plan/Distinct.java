package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Keeps the first of the rows that agree in these variables.
 *
 * @param isSorted whether such rows come together. If not, the keys are all that later steps read.
 */
public record Distinct(Plan input, List<Variable> keys, boolean isSorted) implements Plan.Unary {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Distinct(inputs.apply(input), Plans.mapVariables(keys, expressions), isSorted);
  }
}
