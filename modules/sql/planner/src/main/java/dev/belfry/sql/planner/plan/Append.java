package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import java.util.function.UnaryOperator;

/** The rows of one branch after those of the other. */
public record Append(List<Branch> branches, List<Variable> outputs) implements Plan {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Append(Expressions.map(branches, one -> one.map(inputs, expressions)), outputs);
  }
}
