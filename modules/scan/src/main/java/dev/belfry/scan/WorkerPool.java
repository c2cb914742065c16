package dev.belfry.scan;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.LoggerFactory;

/**
 * The threads that all scans share. They start on demand and end when idle. Its queue holds at most
 * one task per worker of an open scan. After closing it drops tasks, and callers finish alone.
 */
final class WorkerPool implements Exchange.Threads, AutoCloseable {
  private static final long IDLE_SECONDS = 60;
  private static final long CLOSE_SECONDS = 5;

  private final ThreadPoolExecutor executor;
  private final int outputLeaves;

  WorkerPool(int threads, int outputLeaves) {
    this.outputLeaves = outputLeaves;
    executor = new ThreadPoolExecutor(
        threads,
        threads,
        IDLE_SECONDS,
        SECONDS,
        new LinkedBlockingQueue<>(),
        new ThreadFactoryBuilder()
            .setNameFormat("belfry-scan-%d")
            .setDaemon(true)
            .build(),
        new ThreadPoolExecutor.DiscardPolicy());
    executor.allowCoreThreadTimeOut(true);
  }

  /** How many leaves' rows a worker may have waiting for the caller. */
  int outputLeaves() {
    return outputLeaves;
  }

  @Override
  public void submit(Runnable task) {
    executor.execute(task);
  }

  @Override
  public void withdraw(Runnable task) {
    executor.remove(task);
  }

  @Override
  public void close() {
    executor.shutdown();
    executor.getQueue().clear();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(executor, CLOSE_SECONDS, SECONDS)) {
      LoggerFactory.getLogger(WorkerPool.class)
          .warn("a scan is still running after its engine has closed");
    }
  }

  /** The batches that this many workers may have filled or be filling. */
  int maxBatches(int workers) {
    return workers * (outputLeaves() + 1);
  }
}
