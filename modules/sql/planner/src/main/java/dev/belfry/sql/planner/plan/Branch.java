package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/** A plan, and the variables that are its columns. One may be several of them. */
public record Branch(Plan plan, List<Variable> columns) {
  public Branch map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Branch(inputs.apply(plan), Plans.mapVariables(columns, expressions));
  }
}
