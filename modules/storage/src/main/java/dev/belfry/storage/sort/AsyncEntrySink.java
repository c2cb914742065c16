package dev.belfry.storage.sort;

import java.util.Arrays;

/**
 * Carries entries in order to a sink that works on a second thread, a block at a time. What the
 * sink throws reaches the caller from a later call. For one thread at a time.
 */
public final class AsyncEntrySink implements EntrySink, AutoCloseable {
  private static final int BLOCK_BYTES = 256 << 10;

  /** Lets the caller go on for some milliseconds while the other thread waits for a core. */
  private static final int BLOCKS = 8;

  public static final int HEAP_BYTES = BLOCKS * BLOCK_BYTES;

  private final EntrySink sink;
  private final BackgroundWorker worker = new BackgroundWorker();
  private final EntryBlock[] ring = new EntryBlock[BLOCKS];
  private int filling;

  public AsyncEntrySink(EntrySink sink) {
    this.sink = sink;
    Arrays.setAll(ring, place -> new EntryBlock(BLOCK_BYTES, 0));
  }

  @Override
  public void add(byte[] entry, int offset, int keyLength, int valueLength) {
    if (!ring[filling].hasRoomFor(keyLength + valueLength)) {
      send();
    }
    ring[filling].add(entry, offset, keyLength, valueLength);
  }

  /** Returns once the sink has had every entry. */
  public void drain() {
    worker.awaitAllBut(0);
    ring[filling].drainTo(sink);
  }

  private void send() {
    EntryBlock full = ring[filling];
    // A block of one huge entry travels alone, so that the ring does not hold many of them.
    int mayStayUnderWay = full.used() > BLOCK_BYTES ? 0 : BLOCKS - 1;
    worker.submit(() -> full.drainTo(sink));
    worker.awaitAllBut(mayStayUnderWay);
    filling = (filling + 1) % BLOCKS;
  }

  /** Returns once the sink is no longer in use. */
  @Override
  public void close() {
    worker.close();
  }
}
