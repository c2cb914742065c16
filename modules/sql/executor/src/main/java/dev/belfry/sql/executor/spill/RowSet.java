package dev.belfry.sql.executor.spill;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells of each row at once whether it has come before. When memory is full its rows become a table
 * on disk, which absorbs the tables that are no larger, so that there are only a few to search.
 */
public final class RowSet {
  private final List<SqlType> types;
  private final RowKeys keys;
  private final Frame frame;
  private final WorkMemory memory;
  private Set<HashedRow> recent = new HashSet<>();
  private final Deque<Spilled> spilled = new ArrayDeque<>(0);

  private record Spilled(HashTable table, HashTable.Search search) {}

  public RowSet(List<SqlType> types, Frame frame) {
    this.types = types;
    this.keys = new RowKeys(types);
    this.frame = frame;
    this.memory = new WorkMemory("DISTINCT", frame, frame.workMemory() / 2);
  }

  /** False if it has an equal row already. It keeps the array. */
  public boolean add(@Nullable Object[] row) {
    for (Spilled earlier : spilled) {
      earlier.search.seek(row);
      if (earlier.search.next()) {
        return false;
      }
    }
    boolean isNew = recent.add(new HashedRow(keys, row));
    if (isNew && !memory.tryTake(WorkMemory.sizeOf(row, types) + HashedRow.BYTES)) {
      spill();
    }
    return isNew;
  }

  private void spill() {
    DiskHashTable.Builder builder =
        new DiskHashTable.Builder(keys, types, new WorkMemory("DISTINCT", frame));
    long size = recent.size();
    memory.resize(0); // the builder takes the rows over
    recent.forEach(row -> builder.add(row.values()));
    recent = new HashSet<>();
    while (!spilled.isEmpty() && spilled.getLast().table.size() < 2 * size) {
      Spilled smaller = spilled.removeLast();
      smaller.search.seekAll();
      builder.addAll(() -> smaller.search.next() ? smaller.search.row() : null);
      size += smaller.table.size();
      smaller.table.close();
    }
    HashTable table = builder.build();
    spilled.addLast(new Spilled(table, table.search(frame)));
  }
}
