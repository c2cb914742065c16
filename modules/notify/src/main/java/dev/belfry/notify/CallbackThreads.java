package dev.belfry.notify;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs applications' callbacks so that one which blocks holds up neither a commit nor another
 * callback. Thread-safe.
 *
 * <p>While any callback waits, one more thread is on its way to the queue. So none waits behind a
 * blocked one, and yet a commit that wakes thousands of quick ones starts only a few threads.
 */
final class CallbackThreads implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(CallbackThreads.class);

  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean threadOnItsWay = new AtomicBoolean();
  private final Executor threads;

  /** {@code threads} must add threads as needed. */
  CallbackThreads(Executor threads) {
    this.threads = threads;
  }

  @Override
  public void execute(Runnable callback) {
    waiting.add(callback);
    if (!callThread()) {
      work(); // No thread is to be had, and a last word must not be lost.
    }
  }

  private boolean callThread() {
    if (threadOnItsWay.compareAndSet(false, true)) {
      try {
        threads.execute(this::work);
      } catch (RejectedExecutionException | OutOfMemoryError e) {
        threadOnItsWay.set(false);
        return false;
      }
    }
    return true;
  }

  private void work() {
    threadOnItsWay.set(false);
    for (Runnable callback; (callback = waiting.poll()) != null; ) {
      if (!waiting.isEmpty()) {
        var unused = callThread();
      }
      try {
        callback.run();
      } catch (RuntimeException | Error e) {
        LOG.warn("a callback failed", e);
      }
    }
  }
}
