package dev.belfry.sql.executor.operator;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An order of rows by some of their values. */
final class RowOrder implements Comparator<@Nullable Object[]> {
  private final int[] positions;
  private final List<Comparator<@Nullable Object>> orders = new ArrayList<>();

  /** {@code positions} has the place in a row of each key. */
  RowOrder(List<OrderKey> keys, int[] positions) {
    this.positions = positions;
    for (OrderKey key : keys) {
      Comparator<Object> ascending = key.expression().type().requireOrder();
      Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
      orders.add(key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
  }

  /** One under which rows of just these values are equal where SQL groups them together. */
  static RowOrder grouping(List<? extends BoundExpression> keys) {
    return new RowOrder(
        keys.stream().map(key -> new OrderKey(key, false, false)).toList(),
        IntStream.range(0, keys.size()).toArray());
  }

  @Override
  public int compare(@Nullable Object[] first, @Nullable Object[] second) {
    int sign = 0;
    for (int i = 0; i < positions.length && sign == 0; i++) {
      sign = orders.get(i).compare(first[positions[i]], second[positions[i]]);
    }
    return sign;
  }
}
