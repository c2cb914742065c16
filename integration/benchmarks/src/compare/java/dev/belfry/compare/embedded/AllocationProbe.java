package dev.belfry.compare.embedded;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.SplittableRandom;

/** The heap that reads of cached rows allocate, the caller's boxing included. */
final class AllocationProbe {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private AllocationProbe() {}

  /** Of an aggregate or a cursor, whichever allocates more. */
  static double bytesPerEntry(BelfryStore store) {
    long sum = Rows.sum(Turn.ROWS);
    double aggregate = bytes(() -> Turn.expect("the sum", sum, store.scan()));
    double cursor = bytes(() -> Turn.expect("the sum", sum, store.scanByCursor()));
    return Math.max(aggregate, cursor) / Turn.ROWS;
  }

  static double bytesPerGet(BelfryStore store) {
    long[] keys = Rows.randomKeys(new SplittableRandom(1), StoreBenchmark.KEYS);
    long digest = Rows.digest(keys);
    return bytes(() -> Turn.expect("the digest of the gets", digest, store.get(keys)))
        / keys.length;
  }

  private static double bytes(Runnable read) {
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < MILLISECONDS.toNanos(Turn.WARMUP_MILLIS) / 2) {
      read.run();
    }
    long before = THREADS.getCurrentThreadAllocatedBytes();
    read.run();
    return (double) (THREADS.getCurrentThreadAllocatedBytes() - before);
  }
}
