package dev.belfry.sql.planner.bound;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/** One value to sort by. */
public record OrderKey(BoundExpression expression, boolean descending, boolean nullsFirst) {
  public static OrderKey ascending(BoundExpression expression) {
    return new OrderKey(expression, false, false);
  }

  public static List<BoundExpression> expressionsOf(List<OrderKey> keys) {
    return Lists.transform(keys, OrderKey::expression);
  }

  public static List<OrderKey> mapAll(List<OrderKey> keys, UnaryOperator<BoundExpression> change) {
    return Expressions.map(keys, key -> key.on(change.apply(key.expression)));
  }

  public OrderKey on(BoundExpression other) {
    return new OrderKey(other, descending, nullsFirst);
  }
}
