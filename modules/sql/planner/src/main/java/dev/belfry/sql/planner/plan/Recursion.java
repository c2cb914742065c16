package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The anchor's rows, and then again and again what the step makes of the newest rows.
 *
 * @param id that of the {@link CteScan} which reads those
 * @param distinct whether a row that has come before is dropped
 */
public record Recursion(
    int id, Branch anchor, Branch step, boolean distinct, List<Variable> outputs) implements Plan {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Recursion(
        id, anchor.map(inputs, expressions), step.map(inputs, expressions), distinct, outputs);
  }
}
