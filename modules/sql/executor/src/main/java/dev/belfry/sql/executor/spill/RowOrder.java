package dev.belfry.sql.executor.spill;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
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

  /**
   * Sorts rows, and keeps equal ones as they are. It sorts their heads first, which touches no row,
   * and leaves only those with equal heads to {@code ties}.
   */
  void sort(List<@Nullable Object[]> rows, Comparator<@Nullable Object[]> ties) {
    List<@Nullable Object[]> unsorted = new ArrayList<>(rows);
    long[] numbered = new long[rows.size()];
    Arrays.setAll(numbered, i -> ((long) headOf(unsorted.get(i)) << Integer.SIZE) | i);
    Arrays.sort(numbered);
    int start = 0;
    for (int i = 0; i < numbered.length; i++) {
      rows.set(i, unsorted.get((int) numbered[i]));
      if (i + 1 == numbered.length
          || numbered[i + 1] >> Integer.SIZE != numbered[i] >> Integer.SIZE) {
        if (i > start) {
          rows.subList(start, i + 1).sort(ties);
        }
        start = i + 1;
      }
    }
  }

  /** A number from the first key. Rows whose heads differ are in their order. */
  private int headOf(@Nullable Object[] row) {
    if (keys.length == 0) {
      return 0;
    }
    Object value = row[positions[0]];
    if (value == null) {
      return keys[0].nullsFirst() ? Integer.MIN_VALUE : Integer.MAX_VALUE;
    }
    SqlType type = keys[0].expression().type().base();
    int head = 0;
    if (type == Types.INT4 || type == Types.INT8) {
      head = Ints.saturatedCast(((Number) value).longValue());
    } else if (type == Types.DATE) {
      head = Ints.saturatedCast(((LocalDate) value).toEpochDay());
    } else if (type == Types.TEXT || type == Types.BPCHAR) {
      head = headOf((String) value);
    }
    return keys[0].descending() ? ~head : head;
  }

  /** Up to four printable ASCII characters. It ends at a space, which may be padding. */
  private static int headOf(String text) {
    int head = 0;
    for (int i = 0; i < Math.min(Integer.BYTES, text.length()) && text.charAt(i) > ' '; i++) {
      int shift = Byte.SIZE * (Integer.BYTES - 1 - i);
      if (text.charAt(i) >= Ascii.DEL) {
        return head | (Ascii.DEL << shift);
      }
      head |= text.charAt(i) << shift;
    }
    return head;
  }

  @SuppressWarnings("ReferenceEquality") // only a shortcut
  private int compare(int key, Object a, Object b) {
    if (isInteger[key]) {
      return Integer.compare((Integer) a, (Integer) b);
    }
    return a == b ? 0 : orders.get(key).compare(a, b);
  }
}
