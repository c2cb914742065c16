package dev.belfry.spi.index;

import dev.belfry.api.MemoryBudget;
import dev.belfry.spi.io.Directory;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * All the trees of one data directory. It holds committed data only, and has no log: the engine
 * replays its own on top of the last checkpoint. Disk faults and damage are
 * {@link dev.belfry.api.BelfryException}s. Threads call it as follows.
 *
 * <p>Four kinds of work may run at the same time: one {@link Update}; one {@link #checkpoint} or
 * {@link #compact}; any number of builds and backups; and any number of readers.
 */
@ConsumerType
public interface Store extends AutoCloseable {
  /** The longest key that every store takes. */
  int MAX_KEY_BYTES = 2000;

  /** The longest value that every store takes. */
  int MAX_VALUE_BYTES = 256 << 20;

  /**
   * A new snapshot of the newest version: at first the checkpoint that was opened, then that of the
   * last finished update. Not called while an update is open.
   */
  Snapshot snapshot();

  /**
   * Called once, before it serves. Whatever grows on the heap is to be reserved in this budget, and
   * given back at {@link #close}.
   */
  default void useMemory(MemoryBudget budget) {}

  /** The metadata of the checkpoint that the store was opened at. */
  byte[] metadata();

  /**
   * Called before commits are logged. Fails if the store is over its memory budget and still cannot
   * write, so that those commits are refused cleanly.
   */
  default void ensureRoom() {}

  /** Starts the next version. Version numbers increase, perhaps with gaps. */
  Update update(long versionNumber);

  /** Starts a tree that is built bottom-up, and belongs to no version until it is attached. */
  TreeBuilder build();

  /**
   * Makes a snapshot, with the engine's metadata, what the next open finds: all of it or, after a
   * crash, the checkpoint before. The snapshot is never older than the last one checkpointed. After
   * a failure for lack of space the store serves on, and a later checkpoint may succeed.
   */
  void checkpoint(Snapshot snapshot, byte[] metadata);

  /**
   * Checkpoints like {@link #checkpoint}, and gives unused space back to the file system as far as
   * open snapshots allow.
   */
  default void compact(Snapshot snapshot, byte[] metadata) {
    checkpoint(snapshot, metadata);
  }

  /** Writes a flushed store into an empty directory, which opens at this snapshot and metadata. */
  void backup(Snapshot snapshot, byte[] metadata, Directory target);

  /**
   * Counters for operators, by name. The engine compacts a store by itself when {@code free_bytes}
   * is most of {@code file_bytes}. A store that keeps its trees on the heap has {@code heap_bytes},
   * and the engine then avoids second copies of entries at the cost of more updates.
   */
  default Map<String, Long> statistics() {
    return Map.of();
  }

  /** Frees files and memory without a checkpoint. Readers that remain get an error. */
  @Override
  void close();
}
