package dev.belfry.pgwire.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/**
 * Gives each task a thread, an idle one if there is one. Starting a thread takes as long as dozens
 * of short statements, so an event loop that a crowd arrives at leaves that to a thread of this
 * class's.
 */
final class StatementThreads {
  private static final long IDLE_SECONDS = 60;

  private final BlockingQueue<Runnable> toIdleThread = new SynchronousQueue<>();
  private final ThreadPoolExecutor workers;
  private final ThreadPoolExecutor starter;

  StatementThreads(ThreadFactory threads) {
    workers =
        new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS, SECONDS, toIdleThread, threads);
    // It never retires: failing to start it again, at the limit on threads, would end an event
    // loop.
    starter = new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>(), threads);
  }

  /** Either runs the task or tells {@code refused}, on any thread, why it got no thread. */
  void execute(Runnable task, Consumer<Throwable> refused) {
    if (!toIdleThread.offer(task)) {
      starter.execute(() -> {
        try {
          workers.execute(task);
        } catch (RejectedExecutionException | OutOfMemoryError e) {
          refused.accept(e);
        }
      });
    }
  }

  void shutdown() {
    starter.shutdown();
    workers.shutdown();
  }
}
