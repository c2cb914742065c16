package dev.belfry.spi.queue;

import dev.belfry.api.MemoryBudget;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Holds the bytes from a tail to a head. Offsets only grow, and nothing need outlive the process.
 *
 * <p>{@link #append} and {@link #trim} are called one at a time, under the engine's publish lock,
 * so they must not block, fail or touch a disk. Any number of threads make the other calls at any
 * time. A disk fault is reported as a {@link dev.belfry.api.BelfryException}.
 */
@ConsumerType
public interface ByteQueue extends AutoCloseable {
  /** The unit in which space is counted and freed. */
  int PAGE_BYTES = 8192;

  /** The number of the page that holds an offset. */
  static long pageOf(long offset) {
    return offset / PAGE_BYTES;
  }

  /** The offset at which an offset's page starts. */
  static long pageStart(long offset) {
    return offset & -PAGE_BYTES;
  }

  /**
   * Called once, before it serves. Whatever grows on the heap is to be reserved in this budget, and
   * given back at {@link #close}.
   */
  default void useMemory(MemoryBudget budget) {}

  /** The most bytes it holds, counted from the start of the tail's page. Whole pages; constant. */
  long capacity();

  /**
   * Makes sure that appending up to offset {@code end}, which is within the capacity, cannot fail.
   * This is where a queue takes memory or writes to disk. If it fails, it has lost nothing and may
   * be called again. Every commit calls it, so it should be quick when there is nothing to do.
   */
  void allocate(long end);

  /**
   * Copies the first {@code length} bytes of {@code source} to the head, in allocated space. The
   * caller reuses the array.
   */
  void append(byte[] source, int length);

  /**
   * Copies {@code length} appended bytes, from {@code offset} on, to the start of {@code target}.
   * If the tail passes {@code offset} or the queue closes before this returns, it may throw or copy
   * anything, and the engine discards the result; but it must return, and must do no harm.
   */
  void read(long offset, byte[] target, int length);

  /**
   * Moves the tail forward to {@code tail}. Pages wholly before it may be reused.
   *
   * @return whether there is now work for {@link #reclaim}
   */
  boolean trim(long tail);

  /** Does the slow part of trimming, such as deleting files. Harmless after {@link #close}. */
  default void reclaim() {}

  /** Lets go of memory and files. */
  @Override
  void close();
}
