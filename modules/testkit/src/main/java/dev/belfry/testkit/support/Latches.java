package dev.belfry.testkit.support;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Bounded waits for steering threads in tests. */
public final class Latches {
  private static final long PATIENCE_SECONDS = 30;
  private static final long POLL_NANOS = 200_000;

  private Latches() {}

  /** Waits for a latch, and fails the test if it does not open. */
  public static void awaitOrFail(CountDownLatch latch) {
    try {
      if (!latch.await(PATIENCE_SECONDS, SECONDS)) {
        throw new AssertionError("a latch did not open in " + PATIENCE_SECONDS + " s");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while waiting for a latch", e);
    }
  }

  /** Polls a condition, and fails the test if it does not come true. */
  public static void awaitOrFail(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > SECONDS.toNanos(PATIENCE_SECONDS)) {
        throw new AssertionError("not true after " + PATIENCE_SECONDS + " s: " + what);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }
}
