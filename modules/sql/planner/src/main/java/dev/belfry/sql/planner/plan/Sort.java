package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.OrderKey;
import java.util.List;
import java.util.function.UnaryOperator;

/** Each key is a variable. */
public record Sort(Plan input, List<OrderKey> keys) implements Plan.Unary {
  public static Plan over(Plan input, List<OrderKey> keys) {
    return keys.isEmpty() ? input : new Sort(input, keys);
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Sort(inputs.apply(input), OrderKey.mapAll(keys, expressions));
  }
}
