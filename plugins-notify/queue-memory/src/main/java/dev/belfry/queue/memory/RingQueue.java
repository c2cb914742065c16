package dev.belfry.queue.memory;

import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.spi.queue.ByteQueue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A ring of chunks. Chunks behind the tail move to the head, so the heap follows the backlog. */
final class RingQueue implements ByteQueue {
  private static final int MIN_CHUNK_BYTES = 8 * PAGE_BYTES;

  /**
   * G1 allocates arrays of megabytes where they stay. Small chunks are copied by each collection
   * until they are old, and a swap that brings a large backlog would stop all commits for that.
   */
  private static final int MAX_CHUNK_BYTES = 8 << 20;

  private static final int CHUNKS_PER_RING = 16;

  private final long capacity;
  private final int chunkBytes;
  private final byte[] @Nullable [] chunks;

  private long head;
  private volatile long tail;

  // Written under the monitor. The chunks from firstChunk up to allocatedEnd exist.
  private @Nullable Reservation memory;
  private long firstChunk;
  private volatile long allocatedEnd;

  RingQueue(long capacity, long start) {
    this.capacity = capacity;
    // A page short of a power of two, so that an array's header does not take one more region.
    long share = Long.highestOneBit(Math.min(capacity / CHUNKS_PER_RING, MAX_CHUNK_BYTES));
    this.chunkBytes = (int) Math.max(MIN_CHUNK_BYTES, share - PAGE_BYTES);
    // Neither end need be on a chunk's edge.
    this.chunks = new byte[Math.toIntExact(capacity / chunkBytes + 2)][];
    this.head = start;
    this.tail = start;
    this.firstChunk = start / chunkBytes;
    this.allocatedEnd = firstChunk * chunkBytes;
  }

  @Override
  public synchronized void useMemory(MemoryBudget budget) {
    memory = budget.reserve("the memory queue");
  }

  @Override
  public long capacity() {
    return capacity;
  }

  @Override
  public void allocate(long end) {
    if (end > allocatedEnd) {
      extend(end);
    }
  }

  private synchronized void extend(long end) {
    for (long next = allocatedEnd / chunkBytes; next * chunkBytes < end; next++) {
      long keptFrom = Math.max(firstChunk, tail / chunkBytes);
      reserve((next + 1 - keptFrom) * chunkBytes);
      byte[] spare = null;
      for (; firstChunk < keptFrom; firstChunk++) {
        spare = chunks[slotOf(firstChunk)];
        chunks[slotOf(firstChunk)] = null;
      }
      chunks[slotOf(next)] = spare == null ? new byte[chunkBytes] : spare;
      allocatedEnd = (next + 1) * chunkBytes;
    }
  }

  /** The capacity bounds the ring, so it takes its memory even from a budget that is full. */
  private void reserve(long bytes) {
    if (memory != null) {
      memory.overdraw(Math.max(0, bytes - memory.bytes()));
      memory.resize(bytes);
    }
  }

  @Override
  public void append(byte[] source, int length) {
    for (int done = 0, step; done < length; done += step, head += step) {
      int at = (int) (head % chunkBytes);
      step = Math.min(length - done, chunkBytes - at);
      System.arraycopy(source, done, chunkAt(head), at, step);
    }
  }

  @Override
  public void read(long offset, byte[] target, int length) {
    for (int done = 0, step; done < length; done += step) {
      int at = (int) ((offset + done) % chunkBytes);
      step = Math.min(length - done, chunkBytes - at);
      System.arraycopy(chunkAt(offset + done), at, target, done, step);
    }
  }

  @Override
  public boolean trim(long newTail) {
    tail = newTail;
    return false;
  }

  @Override
  public synchronized void close() {
    reserve(0);
    memory = null;
  }

  private byte[] chunkAt(long offset) {
    return Objects.requireNonNull(chunks[slotOf(offset / chunkBytes)], "outside the queue");
  }

  private int slotOf(long chunk) {
    return (int) (chunk % chunks.length);
  }
}
