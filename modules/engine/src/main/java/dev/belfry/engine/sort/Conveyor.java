package dev.belfry.engine.sort;

import java.util.Arrays;

/**
 * Carries entries in order to a sink that works on a second thread, a block at a time. What the
 * sink throws reaches the caller from a later call. For one thread at a time.
 */
public final class Conveyor implements EntrySink, AutoCloseable {
  private static final int BLOCK_BYTES = 256 << 10;

  /** Lets the caller go on for some milliseconds while the other thread waits for a core. */
  private static final int BLOCKS = 8;

  private final EntrySink sink;
  private final Assistant assistant = new Assistant();
  private final Block[] ring = new Block[BLOCKS];
  private int filling;

  public Conveyor(EntrySink sink) {
    this.sink = sink;
    Arrays.setAll(ring, place -> new Block(BLOCK_BYTES, 0));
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
    assistant.awaitAllBut(0);
    ring[filling].drainTo(sink);
  }

  private void send() {
    Block full = ring[filling];
    // A block of one huge entry travels alone, so that the ring does not hold many of them.
    int mayStayUnderWay = full.used() > BLOCK_BYTES ? 0 : BLOCKS - 1;
    assistant.submit(() -> full.drainTo(sink));
    assistant.awaitAllBut(mayStayUnderWay);
    filling = (filling + 1) % BLOCKS;
  }

  /** Returns once the sink is no longer in use. */
  @Override
  public void close() {
    assistant.close();
  }
}
