package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import java.util.function.UnaryOperator;

/** Rows that are written out. */
public record Values(List<Variable> outputs, List<List<BoundExpression>> rows)
    implements Plan.Leaf {
  /** The one empty row of a statement without FROM. */
  public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));

  public static Values none(List<Variable> outputs) {
    return new Values(outputs, List.of());
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Values(outputs, Expressions.map(rows, row -> Expressions.map(row, expressions)));
  }
}
