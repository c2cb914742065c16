package dev.belfry.notify;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whoever receives for one session that it should read: threads that wait, and a callback.
 * While the session is in a transaction, a ring is only remembered (N6).
 */
final class WakeUpSignal {
  private static final Logger LOG = LoggerFactory.getLogger(WakeUpSignal.class);

  private final NotifySession session;

  /** Whether an entry may be waiting. It is set before the transaction is looked at. */
  private volatile boolean due;

  private volatile @Nullable Runnable callback;

  /** Written under the monitor. */
  private volatile int signals;

  @GuardedBy("this")
  private int waiters;

  WakeUpSignal(NotifySession session) {
    this.session = session;
  }

  void setCallback(@Nullable Runnable callback) {
    this.callback = callback;
  }

  void markDue() {
    due = true;
  }

  void clearDue() {
    due = false;
  }

  void signal() {
    due = true;
    signalIfDue();
  }

  void signalIfDue() {
    if (due && !session.isInTransaction()) {
      signalNow();
    }
  }

  void signalNow() {
    wakeWaiters();
    Runnable toRun = callback;
    if (toRun != null) {
      try {
        toRun.run();
      } catch (RuntimeException | Error e) {
        LOG.warn("the ready callback of session " + session.id + " failed", e);
      }
    }
  }

  /** Ends every wait, and says whether there was one. Each waiter then reads. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the monitor.
  synchronized boolean wakeWaiters() {
    signals++;
    if (waiters > 0) {
      notifyAll();
    }
    return waiters > 0;
  }

  /** To be noted before a read, and passed to {@link #await} if that finds nothing (H6). */
  int signals() {
    return signals;
  }

  /**
   * Waits for a ring after those {@code seen}, or for a while. {@code Long.MAX_VALUE} is for ever.
   */
  @SuppressWarnings("WaitNotInLoop") // The caller reads and loops.
  synchronized void await(int seen, long timeoutNanos) throws InterruptedException {
    if (signals == seen) {
      waiters++;
      try {
        if (timeoutNanos == Long.MAX_VALUE) {
          wait();
        } else {
          NANOSECONDS.timedWait(this, timeoutNanos);
        }
      } finally {
        waiters--;
      }
    }
  }
}
