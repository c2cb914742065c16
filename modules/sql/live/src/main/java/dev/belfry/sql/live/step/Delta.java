package dev.belfry.sql.live.step;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Rows with weights: how many more times each is there than before. None has the weight 0. */
final class Delta {

  private final RowShape shape;
  private final Pass pass;
  private final Map<Tuple, Long> weights = new LinkedHashMap<>(4);

  Delta(RowShape shape, Pass pass) {
    this.shape = shape;
    this.pass = pass;
  }

  void add(@Nullable Object[] row, long weight) {
    add(shape.tuple(row), weight);
  }

  void add(Tuple row, long weight) {
    int size = weights.size();
    weights.merge(row, weight, Delta::sum);
    if (weights.size() > size) {
      pass.borrow(shape.heldBytesOf(row.values));
    }
  }

  /** Says that one row has taken another's place. Either may be absent. */
  void replace(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
    if (before != null) {
      add(before, -1);
    }
    if (after != null) {
      add(after, 1);
    }
  }

  boolean isEmpty() {
    return weights.isEmpty();
  }

  void forEach(BiConsumer<Tuple, Long> action) {
    weights.forEach(action);
  }

  /** For {@link Map#merge}, which removes what has cancelled. */
  static @Nullable Long sum(Long first, Long second) {
    long sum = first + second;
    return sum == 0 ? null : sum;
  }
}
