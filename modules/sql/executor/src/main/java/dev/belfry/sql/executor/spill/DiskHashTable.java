package dev.belfry.sql.executor.spill;

import static dev.belfry.sql.spi.type.Types.INT4;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.HashTable.Search;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash table in a file, whose rows are tagged with their hashes and lie in that order. */
final class DiskHashTable implements HashTable {
  private static final int CHUNK_BYTES = 1 << 10;
  private static final int FILTER_BITS_PER_ROW = 16;

  private final RowKeys keys;
  private final RowFile file;
  private final long size;
  private final WorkMemory memory;

  /** A bit for each range of hashes that has a row, so that most misses read nothing. */
  private final BitSet filter;

  private final int filterShift;

  private DiskHashTable(Builder builder) {
    keys = builder.keys;
    size = builder.size;
    memory = builder.memory;
    long bits = Math.min(FILTER_BITS_PER_ROW * size, memory.frame().workMemory()) | Long.SIZE;
    filterShift = Math.max(1, Long.numberOfLeadingZeros(bits) - Integer.SIZE + 1);
    RowSource rows = builder.sorter.finish();
    memory.take((1L << (Integer.SIZE - filterShift)) / Byte.SIZE);
    filter = new BitSet();
    file = new RowFile(
        builder.types, memory, keys.count() == 0 ? RowFile.USUAL_CHUNK_BYTES : CHUNK_BYTES);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      int hash = builder.hashIn(row);
      filter.set(hash >>> filterShift);
      file.append(row, hash);
    }
    file.seal();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public Search search(Frame frame) {
    RowFile.ChunkReader reader = file.new ChunkReader(frame);
    return new Search() {
      private @Nullable Object @Nullable [] sought;
      private @Nullable Object[] row = {};
      private int hash;
      private boolean mayHaveMore;

      @Override
      public void seek(@Nullable Object[] values) {
        sought = values;
        hash = keys.hash(values);
        mayHaveMore = filter.get(hash >>> filterShift);
        reader.seek(mayHaveMore ? file.chunkOfTag(hash) : 0);
      }

      @Override
      public void seekAll() {
        sought = null;
        mayHaveMore = true;
        reader.seek(0);
      }

      @Override
      public boolean next() {
        @Nullable Object[] values = sought;
        while (mayHaveMore && reader.next()) {
          if (values == null || reader.tag() == hash) {
            row = reader.row();
            if (values == null || keys.equal(values, row)) {
              return true;
            }
          } else {
            mayHaveMore = reader.tag() < hash;
          }
        }
        return false;
      }

      @Override
      public @Nullable Object[] row() {
        return row;
      }

      @Override
      public long number() {
        return reader.number();
      }
    };
  }

  @Override
  public void close() {
    file.close();
    memory.resize(0);
  }

  /** Sorts the rows, each with its hash as a further value. */
  static final class Builder {
    private final RowKeys keys;
    private final List<SqlType> types;
    private final WorkMemory memory;
    private final RowSorter sorter;
    private long size;

    Builder(RowKeys keys, List<SqlType> types, WorkMemory memory) {
      this.keys = keys;
      this.types = types;
      this.memory = memory;
      this.sorter = new RowSorter(
          Expressions.concat(types, List.of(INT4)),
          Comparator.comparingInt(this::hashIn),
          Long.MAX_VALUE,
          memory.frame());
    }

    void add(@Nullable Object[] row) {
      @Nullable Object[] hashed = Arrays.copyOf(row, types.size() + 1);
      hashed[types.size()] = keys.hash(row);
      sorter.add(hashed);
      size++;
    }

    void addAll(RowSource rows) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        add(row);
      }
    }

    DiskHashTable build() {
      return new DiskHashTable(this);
    }

    private int hashIn(@Nullable Object[] row) {
      return (Integer) requireNonNull(row[types.size()]);
    }
  }
}
