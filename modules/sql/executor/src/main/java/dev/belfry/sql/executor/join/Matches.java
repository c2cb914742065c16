package dev.belfry.sql.executor.join;

import dev.belfry.sql.executor.expression.ColumnReader;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.spill.HashTable;
import org.jspecify.annotations.Nullable;

/** Finds the right rows that agree with one left row in their keys. For one thread at a time. */
interface Matches {
  /** The left row is the one at hand, and none of its keys is NULL. */
  void seek(@Nullable Object[] keys);

  /** Says that these left rows come next. */
  default void expect(Batch rows, JoinShape shape) {}

  /** The next, as it is held; null after the last. */
  @Nullable
  Object @Nullable [] next();

  /** Notes that the last one has passed the join's condition too. */
  default void markUsed() {}

  /** {@code used} is for a join that ends with right rows. */
  static Matches in(HashTable table, boolean @Nullable [] used, Frame frame) {
    HashTable.Search search = table.search(frame);
    return new Matches() {
      @Override
      public void seek(@Nullable Object[] keys) {
        search.seek(keys);
      }

      @Override
      public @Nullable Object @Nullable [] next() {
        return search.next() ? search.row() : null;
      }

      @Override
      public void expect(Batch rows, JoinShape shape) {
        if (search.gainsFromPrefetch()
            && shape.leftKeys.length == 1
            && shape.leftKeys[0] instanceof ColumnReader key) {
          search.prefetch(shape.keys.hashEach(rows.column(key.position())));
        }
      }

      @Override
      public void markUsed() {
        if (used != null) {
          used[(int) search.number()] = true;
        }
      }
    };
  }
}
