package dev.belfry.storage.sort;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/**
 * A second thread for one caller, started by its first task. Tasks run in order, and none runs
 * after one has failed. A task sees what the caller did before submitting it, and the caller sees
 * what a task did after waiting for it.
 */
public final class BackgroundWorker implements AutoCloseable {
  private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
      .setNameFormat("belfry-build-%d")
      .setDaemon(true)
      .build();

  private final ExecutorService thread = Executors.newSingleThreadExecutor(THREADS);
  private final Queue<CompletableFuture<Void>> unawaited = new ArrayDeque<>();
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  public void submit(Runnable task) {
    last = last.thenRunAsync(task, thread);
    unawaited.add(last);
  }

  public boolean isIdle() {
    return last.isDone();
  }

  /** Waits for all but the newest tasks, despite interrupts, and throws what one of them threw. */
  public void awaitAllBut(int newest) {
    for (; unawaited.size() > newest; unawaited.remove()) {
      try {
        unawaited.element().join();
      } catch (CompletionException e) {
        Throwables.throwIfUnchecked(Throwables.getCausalChain(e).get(1));
        throw e;
      }
    }
  }

  /** Waits for the tasks, so that what they use can be freed. Their failure no longer matters. */
  @Override
  public void close() {
    last.exceptionally(failure -> null).join();
    thread.shutdown();
  }
}
