package dev.belfry.pgwire.network;

import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/**
 * Keeps an event loop polling for a moment before it sleeps. Waking a sleeping core takes longer
 * than a short statement, and a busy client's next request is usually that near. Between polls it
 * yields, since that client may be waiting for this very core.
 */
final class BusyPollStrategy implements SelectStrategy {
  /** About a loopback client's time from one reply to its next request. More gained nothing. */
  private static final long WATCH_NANOS = 60_000;

  private boolean watching;
  private long deadlineNanos;

  /**
   * Set before the loop's last look at its tasks, so whoever adds one is either seen or sees this.
   */
  private volatile boolean sleeping;

  /** Whether the loop may not notice a new task unless it is woken. For any thread. */
  boolean isSleeping() {
    return sleeping;
  }

  void awake() {
    if (sleeping) {
      sleeping = false;
    }
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // only speed depends on the yield
  public int calculateStrategy(IntSupplier poll, boolean hasTasks) throws Exception {
    if (hasTasks) {
      watching = false;
      return poll.get();
    }
    long now = System.nanoTime();
    if (!watching) {
      deadlineNanos = now + WATCH_NANOS;
    } else if (now - deadlineNanos < 0) {
      Thread.yield();
    } else {
      watching = false;
      sleeping = true;
      return SELECT;
    }
    int ready = poll.get();
    watching = ready == 0;
    return watching ? CONTINUE : ready;
  }
}
