package dev.belfry.sql.executor.spill;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.spi.type.Types;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order of rows by some of their values. */
public final class RowOrder implements Comparator<@Nullable Object[]> {
  private final int[] positions;
  private final OrderKey[] keys;
  private final List<Comparator<Object>> orders;

  /** Such keys are compared without a call. */
  private final boolean[] isInteger;

  /** {@code positions} has the place in a row of each key. */
  public RowOrder(List<OrderKey> keys, int[] positions) {
    this.positions = positions;
    this.keys = keys.toArray(OrderKey[]::new);
    this.orders = Expressions.map(keys, key -> key.expression().type().requireOrder());
    this.isInteger = new boolean[positions.length];
    for (int i = 0; i < isInteger.length; i++) {
      isInteger[i] = keys.get(i).expression().type() == Types.INT4;
    }
  }

  /** By keys that are variables of a layout. */
  public static RowOrder of(List<OrderKey> keys, List<Variable> layout) {
    return new RowOrder(
        keys, keys.stream().mapToInt(key -> layout.indexOf(key.expression())).toArray());
  }

  /** One under which rows are equal where SQL groups them together by these. */
  public static RowOrder grouping(List<? extends BoundExpression> keys, List<Variable> layout) {
    return of(Expressions.map(keys, OrderKey::ascending), layout);
  }

  @Override
  public int compare(@Nullable Object[] first, @Nullable Object[] second) {
    for (int i = 0; i < positions.length; i++) {
      Object a = first[positions[i]];
      Object b = second[positions[i]];
      int sign;
      if (a == null || b == null) {
        sign = Boolean.compare(a == null, b == null) * (keys[i].nullsFirst() ? -1 : 1);
      } else {
        sign = keys[i].descending() ? compare(i, b, a) : compare(i, a, b);
      }
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  @SuppressWarnings("ReferenceEquality") // only a shortcut
  private int compare(int key, Object a, Object b) {
    if (isInteger[key]) {
      return Integer.compare((Integer) a, (Integer) b);
    }
    return a == b ? 0 : orders.get(key).compare(a, b);
  }
}
