package dev.belfry.sql.live;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A thread for each core but one, which is left to the commits, and one more for each that a slow
 * query keeps. Thread-safe.
 */
final class Workers {

  /** A task that has waited this long, with none begun meanwhile, gets a new thread. */
  static final long STALL_NANOS = MILLISECONDS.toNanos(10);

  private static final int IDLE_SECONDS = 2;
  private static final int USUAL_THREADS =
      Math.max(1, Runtime.getRuntime().availableProcessors() - 1);

  private final AtomicLong begun = new AtomicLong();
  private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
      USUAL_THREADS,
      Integer.MAX_VALUE,
      IDLE_SECONDS,
      SECONDS,
      new LinkedBlockingQueue<>(),
      new ThreadFactoryBuilder().setNameFormat("belfry-live-%d").setDaemon(true).build());

  @GuardedBy("this")
  private long begunAtLastLook = -1;

  @GuardedBy("this")
  private long stalledSinceNanos;

  Workers() {
    pool.allowCoreThreadTimeOut(true);
  }

  void execute(Runnable task) {
    pool.execute(() -> {
      begun.incrementAndGet();
      task.run();
    });
  }

  /**
   * Adjusts the number of threads. Returns whether tasks wait, so that it should be called soon.
   */
  synchronized boolean relieve() {
    int threads = pool.getCorePoolSize();
    if (pool.getQueue().isEmpty()) {
      begunAtLastLook = -1;
      if (threads > USUAL_THREADS) {
        pool.setCorePoolSize(
            Ints.constrainToRange(pool.getActiveCount() + 1, USUAL_THREADS, threads));
      }
      return false;
    }
    long now = System.nanoTime();
    if (begun.get() != begunAtLastLook) {
      begunAtLastLook = begun.get();
      stalledSinceNanos = now;
    } else if (now - stalledSinceNanos >= STALL_NANOS) {
      stalledSinceNanos = now;
      pool.setCorePoolSize(threads + 1);
    }
    return true;
  }
}
