package dev.belfry.nbtree;

import java.util.Arrays;

/**
 * A counter for the read path, where an atomic increment would make each read wait for the cache
 * misses of the last. Each thread counts in one of many cells, and two that meet in a cell may lose
 * a count.
 */
final class LossyCounter {
  private static final int CELLS = 64;

  /** Keeps cells two cache lines apart, since processors fetch lines in pairs. */
  private static final int SPACING = 16;

  private final long[] counts = new long[CELLS * SPACING];

  void increment() {
    counts[(Thread.currentThread().hashCode() & (CELLS - 1)) * SPACING]++;
  }

  long sum() {
    return Arrays.stream(counts).sum();
  }
}
