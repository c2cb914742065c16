package dev.belfry.pgwire.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.EventExecutor;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs tasks on an event loop, a few at a time, letting the loop serve its sockets in between. A
 * broadcast to thousands then delays no request for long. Its sender goes on meanwhile, so
 * listeners get several notifications in one write exactly when writes are what limits the rate.
 */
final class RoundRobin {
  /** A poll of the sockets costs a fraction of one write, so it is lost among this many. */
  private static final int TASKS_PER_POLL = 4;

  private final EventExecutor loop;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Runnable serve = this::serve;

  RoundRobin(EventExecutor loop) {
    this.loop = loop;
  }

  /** From any thread. Does nothing once the loop has stopped. */
  void add(Runnable task) {
    tasks.add(task);
    if (scheduled.compareAndSet(false, true)) {
      try {
        loop.execute(serve);
      } catch (RejectedExecutionException stopped) {
        tasks.clear();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Connections handle their own failures.
  private void serve() {
    try {
      for (int i = 0; i < TASKS_PER_POLL && !tasks.isEmpty(); i++) {
        tasks.remove().run();
      }
    } finally {
      scheduled.set(false);
      if (!tasks.isEmpty() && scheduled.compareAndSet(false, true)) {
        loop.schedule(serve, 0, NANOSECONDS); // Unlike execute, this waits for the next poll.
      }
    }
  }
}
