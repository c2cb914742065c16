package dev.belfry.sql.live.step;

import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a changing set, in an order. It holds a limited number, and no row that it has
 * let go comes before one that it holds. If too few are left, its owner fills it again.
 */
final class Leaders {

  private final RowShape shape;
  private final Comparator<@Nullable Object[]> order;
  private final long capacity;
  private final TreeMap<Tuple, Long> held;
  private long count;

  /** Whether the set may have rows besides those held. */
  private boolean isPartial;

  Leaders(RowShape shape, Comparator<@Nullable Object[]> order, long capacity) {
    this.shape = shape;
    this.order = order;
    this.capacity = capacity;
    this.held = new TreeMap<>((first, second) -> {
      int sign = order.compare(first.values, second.values);
      return sign != 0 ? sign : first.compareTo(second);
    });
  }

  /** Adds a row so many times, or takes it away. Returns whether it holds other rows now. */
  boolean add(@Nullable Object[] row, long weight, Memory memory) {
    if (isPartial && (held.isEmpty() || order.compare(row, held.lastKey().values) > 0)) {
      return false;
    }
    Tuple tuple = shape.tuple(row);
    long before = held.getOrDefault(tuple, 0L);
    // Of rows that tie with its last, it may hold only some.
    set(tuple, before, Math.max(0, before + weight), memory);
    if (held.size() > capacity) {
      isPartial = true;
      set(held.lastKey(), held.lastEntry().getValue(), 0, memory);
    }
    return true;
  }

  /** Whether it cannot tell the first so many rows. */
  boolean lacks(long wanted) {
    return isPartial && count < wanted;
  }

  /** Takes the set's first rows in place of its own. There are as many as its capacity, or all. */
  void refill(Consumer<Consumer<@Nullable Object[]>> source, Memory memory) {
    clear(memory);
    source.accept(row -> add(row, 1, memory));
    isPartial = count >= capacity;
  }

  void clear(Memory memory) {
    held.keySet().forEach(row -> memory.change(-shape.heldBytesOf(row.values)));
    held.clear();
    count = 0;
    isPartial = false;
  }

  /** In order, each with its count. */
  NavigableMap<Tuple, Long> rows() {
    return held;
  }

  private void set(Tuple row, long before, long after, Memory memory) {
    count += after - before;
    if (after > 0) {
      held.put(row, after);
    } else {
      held.remove(row);
    }
    if ((before == 0) != (after == 0)) {
      memory.change(Long.signum(after - before) * shape.heldBytesOf(row.values));
    }
  }
}
