package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The rows that a {@link With} or a {@link Recursion} holds.
 *
 * @param isVarying whether they may change in the course of a statement
 */
public record CteScan(int id, String name, boolean isVarying, List<Variable> outputs)
    implements Plan.Leaf {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return this;
  }
}
