package dev.belfry.sql.executor.spill;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.HashTable.Search;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash table whose rows are chained by their numbers. */
final class MemoryHashTable implements HashTable {
  private static final int NONE = -1;

  private final RowKeys keys;
  private final List<@Nullable Object[]> rows;
  private final WorkMemory memory;
  private final int[] buckets;

  /** For each row its hash, and beside that the next row of its bucket. */
  private final int[] links;

  private final boolean hashesDecide;

  MemoryHashTable(RowKeys keys, List<@Nullable Object[]> rows, WorkMemory memory) {
    this.keys = keys;
    this.rows = rows;
    this.memory = memory;
    buckets = new int[2 * Integer.highestOneBit(2 * rows.size() + 1)];
    links = new int[2 * rows.size()];
    Arrays.fill(buckets, NONE);
    boolean hasNull = false;
    for (int row = rows.size() - 1; row >= 0; row--) {
      int hash = keys.hash(rows.get(row));
      int bucket = hash & (buckets.length - 1);
      links[2 * row] = hash;
      links[2 * row + 1] = buckets[bucket];
      buckets[bucket] = row;
      hasNull |= keys.hasNull(rows.get(row));
    }
    hashesDecide = keys.hashesDecide() && !hasNull;
  }

  @Override
  public long size() {
    return rows.size();
  }

  @Override
  public Search search(Frame frame) {
    return new Search() {
      private @Nullable Object @Nullable [] sought;
      private boolean compares;
      private int hash;
      private int following = NONE;
      private int current;

      @Override
      public void seek(@Nullable Object[] values) {
        sought = values;
        compares = !hashesDecide || keys.hasNull(values);
        hash = keys.hash(values);
        following = buckets[hash & (buckets.length - 1)];
      }

      @Override
      public void seekAll() {
        sought = null;
        current = NONE;
      }

      @Override
      public boolean next() {
        @Nullable Object[] values = sought;
        if (values == null) {
          current = Math.min(current + 1, rows.size());
          return current < rows.size();
        }
        while (following != NONE) {
          current = following;
          following = links[2 * current + 1];
          if (links[2 * current] == hash && (!compares || keys.equal(values, rows.get(current)))) {
            return true;
          }
        }
        return false;
      }

      @Override
      public @Nullable Object[] row() {
        return rows.get(current);
      }

      @Override
      public long number() {
        return current;
      }
    };
  }

  @Override
  public void close() {
    rows.clear();
    memory.resize(0);
  }
}
