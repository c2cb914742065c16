package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.syntax.SetOperator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * INTERSECT or EXCEPT, by counting how often each row is on either side.
 *
 * @param input the rows of both, sorted by the outputs
 */
public record SetCount(
    Plan input, SetOperator operator, boolean all, List<Variable> outputs, Variable isRight)
    implements Plan.Unary {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new SetCount(
        inputs.apply(input), operator, all, Plans.mapVariables(outputs, expressions), (Variable)
            expressions.apply(isRight));
  }
}
