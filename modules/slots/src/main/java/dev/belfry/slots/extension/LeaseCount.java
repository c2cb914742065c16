package dev.belfry.slots.extension;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the callers that are using one extension. Thread-safe. */
public final class LeaseCount {
  /** The sign bit, so that a retired count is negative whatever its holders. */
  private static final int RETIRED = Integer.MIN_VALUE;

  private final AtomicInteger state = new AtomicInteger();
  private final CountDownLatch drained = new CountDownLatch(1);
  private volatile boolean overdue;

  /** Takes a lease on each, or on none if one has been retired. */
  public static boolean tryAcquireAll(List<LeaseCount> counts) {
    for (int i = 0; i < counts.size(); i++) {
      if (!counts.get(i).tryAcquire()) {
        releaseAll(counts.subList(0, i));
        return false;
      }
    }
    return true;
  }

  /** Ends the leases that {@link #tryAcquireAll} gave. */
  public static void releaseAll(List<LeaseCount> counts) {
    for (int i = 0; i < counts.size(); i++) {
      counts.get(i).release();
    }
  }

  /** Whether its extension has left without waiting for the last lease. Holders should let go. */
  public boolean isOverdue() {
    return overdue;
  }

  void markOverdue() {
    overdue = true;
  }

  /** Grants no more leases, and waits for the last to end. False if that takes longer. */
  boolean retire(Duration limit) throws InterruptedException {
    return state.getAndUpdate(holders -> holders | RETIRED) == 0
        || drained.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  private boolean tryAcquire() {
    for (int holders = state.get(); holders >= 0; holders = state.get()) {
      if (state.compareAndSet(holders, holders + 1)) {
        return true;
      }
    }
    return false;
  }

  private void release() {
    if (state.decrementAndGet() == RETIRED) {
      drained.countDown();
    }
  }
}
