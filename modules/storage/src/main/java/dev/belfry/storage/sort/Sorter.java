package dev.belfry.storage.sort;

import dev.belfry.api.Reservation;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An external merge sort of any number of entries. While the caller fills one run, a second thread
 * sorts the one before. Sorted runs are held in memory until they fill the budget, and are then
 * merged into one run on disk. For one thread at a time.
 */
public final class Sorter implements EntrySink, AutoCloseable {
  /** Sorting a run jumps about in it, so it should fit the processor's caches. */
  private static final int MAX_RUN_BYTES = 4 << 20;

  /** The two runs under way take at most half of the budget. */
  private static final int RUNS_PER_BUDGET = 4;

  /** A run may take this many times the power of two below the length of its entries. */
  private static final int GROWTH = 8;

  private final Directory scratch;
  private final Reservation memory;
  private final int runBytes;
  private final long maxHeldBytes;
  private final BackgroundWorker worker = new BackgroundWorker();
  private MemoryRun filling;
  private MemoryRun sorting;
  private long reservedForRuns;
  private long count;
  private long bytes;

  // The assistant's, while it has a task.
  private final List<EntrySource> held = new ArrayList<>();
  private final List<EntrySource> spilled = new ArrayList<>();
  private long heldBytes;
  private long reservedForHeld;
  private @Nullable RunFile file;

  /**
   * Keeps about {@code budgetBytes} in memory, or what {@code memory} has room for, and the rest in
   * a file in {@code scratch}. It is refused if there is no room for two runs of up to
   * {@code maxRunBytes}. Closing it closes the reservation.
   */
  public Sorter(Directory scratch, long budgetBytes, long maxRunBytes, Reservation memory) {
    this.runBytes =
        (int) Math.min(budgetBytes / RUNS_PER_BUDGET, Math.min(maxRunBytes, MAX_RUN_BYTES));
    this.memory = memory;
    this.scratch = scratch;
    this.maxHeldBytes = budgetBytes - 2L * runBytes;
    this.filling = new MemoryRun(runBytes);
    this.sorting = new MemoryRun(runBytes);
  }

  @Override
  public void add(byte[] entry, int offset, int keyLength, int valueLength) {
    if (bytes < runBytes) {
      reserveRuns(bytes + keyLength + valueLength);
    }
    if (!filling.hasRoomFor(keyLength + valueLength)) {
      handOver();
    }
    filling.add(entry, offset, keyLength, valueLength);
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
    EntrySource last = filling.sorted();
    worker.awaitAllBut(0);
    memory.grow((long) spilled.size() * RunFile.BLOCK_BYTES);
    List<EntrySource> runs = new ArrayList<>(spilled);
    runs.addAll(held);
    runs.add(last);
    return MergedSource.of(runs);
  }

  /** The runs take their memory as they fill, so that a small sort needs little. */
  private void reserveRuns(long addedBytes) {
    long needed = Math.min(2L * runBytes, Long.highestOneBit(addedBytes) * GROWTH);
    if (needed > reservedForRuns) {
      memory.grow(needed - reservedForRuns);
      reservedForRuns = needed;
    }
  }

  private void handOver() {
    reserveRuns(runBytes);
    worker.awaitAllBut(0);
    MemoryRun full = filling;
    filling = sorting;
    sorting = full;
    worker.submit(() -> sortAndKeep(full));
  }

  private void sortAndKeep(MemoryRun run) {
    if (heldBytes + run.packedBytes() > maxHeldBytes || !memory.tryGrow(run.packedBytes())) {
      held.add(run.sorted());
      spill();
    } else {
      HeldRun sorted = new HeldRun(run.sorted(), run.packedBytes());
      held.add(sorted);
      heldBytes += sorted.heldBytes();
      reservedForHeld += run.packedBytes();
    }
    run.clear();
  }

  private void spill() {
    try {
      if (file == null) {
        file = new RunFile(scratch);
      }
      spilled.add(file.spill(MergedSource.of(held)));
      held.clear();
      heldBytes = 0;
      memory.shrink(reservedForHeld);
      reservedForHeld = 0;
    } catch (IOException e) {
      throw DiskErrors.failed("sort in " + scratch.location(), e);
    }
  }

  @Override
  public void close() {
    worker.close();
    held.clear();
    memory.close();
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
