package dev.belfry.notify;

import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes wake-ups on to an application's {@code onReady} callback. Those that come while it runs
 * are merged into one more run, so a callback that blocks takes one thread and no more.
 */
final class ReadyCallback {
  private static final Logger LOG = LoggerFactory.getLogger(ReadyCallback.class);

  private final NotifySession session;
  private final Runnable callback;

  /** Whoever raises it from 0 starts a run. */
  private final AtomicInteger wakeUps = new AtomicInteger();

  ReadyCallback(NotifySession session, Runnable callback) {
    this.session = session;
    this.callback = callback;
  }

  void wake() {
    if (session.hasNonBlockingCallbacks()) {
      callback.run();
    } else if (wakeUps.getAndIncrement() == 0) {
      session.runCallback(this::run);
    }
  }

  private void run() {
    for (int seen = wakeUps.get(); seen != 0; seen = wakeUps.addAndGet(-seen)) {
      try {
        callback.run();
      } catch (RuntimeException | Error e) {
        LOG.warn("the ready callback of session " + session.id + " failed", e);
      }
    }
  }
}
