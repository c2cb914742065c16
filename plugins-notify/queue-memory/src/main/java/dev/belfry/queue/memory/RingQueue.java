package dev.belfry.queue.memory;

import dev.belfry.spi.queue.ByteQueue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A ring of chunks. Chunks behind the tail move to the head, so the heap follows the backlog. */
final class RingQueue implements ByteQueue {
  private static final int CHUNK_BYTES = 8 * PAGE_BYTES;

  private final long capacity;
  private final byte[] @Nullable [] chunks;

  private long head;
  private volatile long tail;

  // Written under the monitor. The chunks from firstChunk up to allocatedEnd exist.
  private long firstChunk;
  private volatile long allocatedEnd;

  RingQueue(long capacity, long start) {
    this.capacity = capacity;
    // Neither end need be on a chunk's edge.
    this.chunks = new byte[Math.toIntExact(capacity / CHUNK_BYTES + 2)][];
    this.head = start;
    this.tail = start;
    this.firstChunk = start / CHUNK_BYTES;
    this.allocatedEnd = firstChunk * CHUNK_BYTES;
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
    for (long next = allocatedEnd / CHUNK_BYTES; next * CHUNK_BYTES < end; next++) {
      byte[] spare = null;
      for (long keptFrom = tail / CHUNK_BYTES; firstChunk < keptFrom; firstChunk++) {
        spare = chunks[slotOf(firstChunk)];
        chunks[slotOf(firstChunk)] = null;
      }
      chunks[slotOf(next)] = spare == null ? new byte[CHUNK_BYTES] : spare;
      allocatedEnd = (next + 1) * CHUNK_BYTES;
    }
  }

  @Override
  public void append(byte[] source, int length) {
    for (int done = 0, step; done < length; done += step, head += step) {
      int at = (int) (head % CHUNK_BYTES);
      step = Math.min(length - done, CHUNK_BYTES - at);
      System.arraycopy(source, done, chunkAt(head), at, step);
    }
  }

  @Override
  public void read(long offset, byte[] target, int length) {
    for (int done = 0, step; done < length; done += step) {
      int at = (int) ((offset + done) % CHUNK_BYTES);
      step = Math.min(length - done, CHUNK_BYTES - at);
      System.arraycopy(chunkAt(offset + done), at, target, done, step);
    }
  }

  @Override
  public boolean trim(long newTail) {
    tail = newTail;
    return false;
  }

  @Override
  public void close() {}

  private byte[] chunkAt(long offset) {
    return Objects.requireNonNull(chunks[slotOf(offset / CHUNK_BYTES)], "outside the queue");
  }

  private int slotOf(long chunk) {
    return (int) (chunk % chunks.length);
  }
}
