package dev.belfry.sql.executor.spill;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are found by their first values. Immutable, so any thread may search it. One that does
 * not fit in memory lies on disk in the order of its hashes, where a search reads one small chunk:
 * its users then need no second way to work, and keep the order of their own rows.
 */
public sealed interface HashTable permits MemoryHashTable, DiskHashTable {
  long size();

  default boolean isInMemory() {
    return this instanceof MemoryHashTable;
  }

  /** For one thread at a time. */
  Search search(Frame frame);

  /** Frees it before its frame ends. */
  void close();

  /** Goes through some of the rows. */
  interface Search {
    /** Goes before the rows that have these keys. The array must not change meanwhile. */
    void seek(@Nullable Object[] keys);

    default boolean gainsFromPrefetch() {
      return false;
    }

    /** Says that keys with these hashes are about to be sought. It may overwrite the array. */
    default void prefetch(int[] hashes) {}

    /** Goes before the first of all the rows. */
    void seekAll();

    boolean next();

    /** The caller must not change it. */
    @Nullable
    Object[] row();

    /** The row's own number, below the table's size. */
    long number();
  }

  /** Collects the rows. For one thread at a time. */
  final class Builder {
    /** A row's hash, link and bucket. */
    private static final int INDEX_BYTES = 20;

    private final RowKeys keys;
    private final List<SqlType> types;
    private final WorkMemory memory;
    private List<@Nullable Object[]> rows = new ArrayList<>();
    private DiskHashTable.@Nullable Builder spilled;

    public Builder(RowKeys keys, List<SqlType> types, Frame frame) {
      this.keys = keys;
      this.types = types;
      this.memory = new WorkMemory("a hash table", frame);
    }

    /** It keeps the array. */
    public void add(@Nullable Object[] row) {
      if (spilled == null && memory.tryTake(WorkMemory.sizeOf(row, types) + INDEX_BYTES)) {
        rows.add(row);
        return;
      }
      if (spilled == null) {
        spilled = new DiskHashTable.Builder(keys, types, memory);
        // The rows go through a file, so that their memory is free before the sort asks for it.
        RowFile earlier = new RowFile(types, memory);
        rows.forEach(earlier::append);
        rows = new ArrayList<>();
        memory.resize(0);
        spilled.addAll(earlier.consume(memory.frame()));
      }
      spilled.add(row);
    }

    public HashTable build() {
      return spilled == null ? new MemoryHashTable(keys, rows, memory) : spilled.build();
    }
  }
}
