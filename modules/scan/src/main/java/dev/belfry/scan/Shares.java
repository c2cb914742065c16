package dev.belfry.scan;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work that the caller shares with the pool. A share belongs to whichever thread claims it first.
 * The caller claims all that the pool has not started, and waits only for shares that are running,
 * so a busy pool or a share's own scan cannot make it hang.
 *
 * @param <R> what a share gives
 */
final class Shares<R> {
  private final WorkerPool pool;
  private final Runnable stopOthers;
  private final List<Share> shares = new ArrayList<>();
  private final CountDownLatch unfinished;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /**
   * Prepares so many shares.
   *
   * @param stopOthers runs at the first failure
   */
  Shares(int count, IntFunction<R> work, Runnable stopOthers, WorkerPool pool) {
    this.pool = pool;
    this.stopOthers = stopOthers;
    unfinished = new CountDownLatch(count);
    for (int i = 0; i < count; i++) {
      int number = i;
      shares.add(new Share(() -> work.apply(number)));
    }
  }

  /** Returns or throws once no share is running. */
  List<R> run() {
    List<Share> pooled = shares.subList(1, shares.size());
    try {
      pooled.forEach(pool::submit);
    } finally {
      shares.forEach(Share::run);
      pooled.forEach(pool::withdraw);
      Uninterruptibles.awaitUninterruptibly(unfinished);
    }
    Throwable thrown = failure.get();
    if (thrown != null) {
      Throwables.throwIfUnchecked(thrown);
      throw new BelfryException(SqlState.INTERNAL_ERROR, "a scan failed: " + thrown, thrown);
    }
    List<R> results = new ArrayList<>(shares.size());
    shares.forEach(share -> results.add(share.result));
    return results;
  }

  private final class Share implements Runnable {
    private final Supplier<R> work;
    private final AtomicBoolean claimed = new AtomicBoolean();

    /** Published by the latch. */
    private @Nullable R result;

    Share(Supplier<R> work) {
      this.work = work;
    }

    @Override
    public void run() {
      if (claimed.getAndSet(true)) {
        return;
      }
      try {
        result = failure.get() == null ? work.get() : null;
      } catch (Throwable e) { // all of it is the caller's to see
        if (failure.compareAndSet(null, e)) {
          stopOthers(e);
        }
      } finally {
        unfinished.countDown();
      }
    }

    private void stopOthers(Throwable cause) {
      try {
        stopOthers.run();
      } catch (RuntimeException e) { // they must still be waited for
        cause.addSuppressed(e);
      }
    }
  }
}
