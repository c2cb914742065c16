package dev.belfry.sql.executor.expression;

import dev.belfry.sql.catalog.Comparer;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** ANY and ALL. An array that is the same for every row is sorted once, for a binary search. */
final class QuantifiedComparison implements Evaluator {
  /** An array's elements in order, without its NULLs. */
  private record Sorted(List<Object> values, boolean hasNull) {}

  private final Evaluator tested;
  private final Evaluator array;
  private final Comparer comparer;
  private final Comparator<Object> order;
  private final Relation relation;
  private final boolean all;
  private final boolean fixed;

  QuantifiedComparison(Comparison comparison, Evaluator tested, Evaluator array) {
    this.tested = tested;
    this.array = array;
    this.comparer = comparison.comparer();
    this.order = comparer.parameters().get(1).requireOrder();
    this.relation = comparison.relation();
    this.all = comparison.form() == Comparing.ALL;
    this.fixed = Expressions.isFixed(comparison.right());
  }

  @Override
  public @Nullable Object evaluate(Frame frame) {
    Object value = tested.evaluate(frame);
    Sorted sorted = fixed ? sortedOnce(frame) : sort(frame);
    List<Object> values = sorted.values();
    if (values.isEmpty() || value == null) {
      return (values.isEmpty() && !sorted.hasNull()) ? all : null;
    }
    if (decides(comparer.compare(value, values.get(0), frame))
        || decides(comparer.compare(value, values.get(values.size() - 1), frame))
        || (decides(0) && has(values, value, frame))) {
      return !all;
    }
    return sorted.hasNull() ? null : all;
  }

  /** Whether an element that compares so settles the answer. */
  private boolean decides(int sign) {
    return relation.holdsFor(sign) != all;
  }

  private boolean has(List<Object> values, Object value, Frame frame) {
    int low = 0;
    int high = values.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int sign = comparer.compare(value, values.get(middle), frame);
      if (sign == 0) {
        return true;
      }
      low = sign > 0 ? middle + 1 : low;
      high = sign < 0 ? middle - 1 : high;
    }
    return false;
  }

  private Sorted sortedOnce(Frame frame) {
    if (frame.remembered(this) instanceof Sorted known) {
      return known;
    }
    Sorted sorted = sort(frame);
    frame.keepComputed();
    frame.remember(this, sorted);
    return sorted;
  }

  /** A NULL array is like one that holds just a NULL. */
  private Sorted sort(Frame frame) {
    if (!(array.evaluate(frame) instanceof List<?> elements)) {
      return new Sorted(List.of(), true);
    }
    frame.reserve((long) Long.BYTES * elements.size());
    List<Object> values = new ArrayList<>(elements.size());
    elements.stream().filter(Objects::nonNull).forEach(values::add);
    values.sort(order);
    return new Sorted(values, values.size() < elements.size());
  }
}
