package dev.belfry.engine.sort;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An external merge sort of any number of entries. For one thread. */
public final class Sorter implements AutoCloseable {
  private static final int MAX_BUDGET_BYTES = 1 << 30;

  private final Directory scratch;
  private final MemoryRun memory;
  private final List<EntrySource> runs = new ArrayList<>();
  private @Nullable RunFile file;
  private long count;
  private long bytes;

  /** Keeps about {@code budgetBytes} in memory, and the rest in a file in {@code scratch}. */
  public Sorter(Directory scratch, long budgetBytes) {
    this.scratch = scratch;
    this.memory = new MemoryRun((int) Math.min(budgetBytes, MAX_BUDGET_BYTES));
  }

  /** Adds an entry whose key is followed directly by its value. */
  public void add(byte[] entry, int offset, int keyLength, int valueLength) {
    if (!memory.hasRoomFor(keyLength + valueLength)) {
      spill();
    }
    memory.add(entry, offset, keyLength, valueLength);
    count++;
    bytes += keyLength + valueLength;
  }

  /** The number of entries added. */
  public long count() {
    return count;
  }

  /** The length of their keys and values. */
  public long bytes() {
    return bytes;
  }

  /** All entries in key order. Called once, after the last {@link #add}. */
  public EntrySource sorted() {
    runs.add(memory.sorted());
    return MergedSource.of(runs);
  }

  private void spill() {
    try {
      if (file == null) {
        file = new RunFile(scratch);
      }
      runs.add(file.spill(memory.sorted()));
      memory.clear();
    } catch (IOException e) {
      throw DiskErrors.failed("sort in " + scratch.location(), e);
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
