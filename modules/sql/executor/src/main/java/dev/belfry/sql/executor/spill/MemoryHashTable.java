package dev.belfry.sql.executor.spill;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.HashTable.Search;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash table whose rows are chained by their numbers. */
final class MemoryHashTable implements HashTable {
  private static final int NONE = -1;

  /** A smaller table stays in a core's own cache. */
  private static final int MIN_PREFETCHED_ROWS = 1 << 13;

  private final RowKeys keys;
  private final List<@Nullable Object[]> rows;
  private final WorkMemory memory;
  private final int[] buckets;

  /** For each row its hash, and beside that the next row of its bucket. */
  private final int[] links;

  MemoryHashTable(RowKeys keys, List<@Nullable Object[]> rows, WorkMemory memory) {
    this.keys = keys;
    this.rows = rows;
    this.memory = memory;
    buckets = new int[2 * Integer.highestOneBit(2 * rows.size() + 1)];
    links = new int[2 * rows.size()];
    Arrays.fill(buckets, NONE);

    for (int row = rows.size() - 1; row >= 0; row--) {
      int hash = keys.hash(rows.get(row));
      int bucket = hash & (buckets.length - 1);
      links[2 * row] = hash;
      links[2 * row + 1] = buckets[bucket];
      buckets[bucket] = row;
    }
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

      /** The compiler drops a load whose value goes nowhere. */
      @SuppressWarnings("UnusedVariable")
      private int touched;

      @Override
      public void seek(@Nullable Object[] values) {
        sought = values;
        hash = keys.hash(values);
        compares = !keys.isDecidedBy(hash);
        following = buckets[hash & (buckets.length - 1)];
      }

      @Override
      public boolean gainsFromPrefetch() {
        return rows.size() >= MIN_PREFETCHED_ROWS;
      }

      /** Each loop's cache misses overlap, where those of one search wait for each other. */
      @Override
      public void prefetch(int[] hashes) {
        int found = 0;
        for (int i = 0; i < hashes.length; i++) {
          int first = buckets[hashes[i] & (buckets.length - 1)];
          hashes[found] = first;
          found += first >>> (Integer.SIZE - 1) ^ 1; // A branch would be mispredicted.
        }
        for (int i = 0; i < found; i++) {
          touched += links[2 * hashes[i]] + rows.get(hashes[i]).length;
        }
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
