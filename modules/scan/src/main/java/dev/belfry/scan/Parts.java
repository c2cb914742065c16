package dev.belfry.scan;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.scan.ParallelRun.Division;
import dev.belfry.spi.scan.Coordinator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scan whose rows never leave its workers, since each runs a reader of its own. A part belongs to
 * whichever thread claims it first. The caller claims all that the pool has not started, and waits
 * only for parts that are running, so a busy pool or a reader's own scan cannot make it hang.
 *
 * @param <R> what a reader makes of its part
 */
final class Parts<R> {
  private final Function<Run, R> reader;
  private final WorkerPool pool;
  private final Coordinator coordinator;
  private final List<Part> parts = new ArrayList<>();
  private final CountDownLatch unfinished;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  Parts(
      ScanPlan plan,
      ScanControl control,
      int workers,
      Division division,
      WorkerPool pool,
      Function<Run, R> reader) {
    this.reader = reader;
    this.pool = pool;
    coordinator = division.coordinate(plan, workers, false, pool);
    unfinished = new CountDownLatch(workers);
    for (int i = 0; i < workers; i++) {
      Worker worker = new Worker(plan, control);
      worker.walker.confine(null, null);
      parts.add(new Part(
          new PartRun(worker, coordinator.join(worker.walker), division.name(), this::check)));
    }
  }

  /** Returns or throws once no reader is running. */
  List<R> read() {
    List<Part> pooled = parts.subList(1, parts.size());
    try {
      pooled.forEach(pool::submit);
    } finally {
      parts.forEach(Part::run);
      pooled.forEach(pool::withdraw);
      Uninterruptibles.awaitUninterruptibly(unfinished);
    }
    Throwable thrown = failure.get();
    if (thrown != null) {
      Throwables.throwIfUnchecked(thrown);
      throw new BelfryException(SqlState.INTERNAL_ERROR, "a scan failed: " + thrown, thrown);
    }
    List<R> results = new ArrayList<>(parts.size());
    parts.forEach(part -> results.add(part.result));
    return results;
  }

  private void check() {
    if (failure.get() != null) {
      throw new BelfryException(SqlState.CANCELLED, "another worker of the scan has failed");
    }
  }

  private final class Part implements Runnable {
    private final PartRun run;
    private final AtomicBoolean claimed = new AtomicBoolean();

    /** Published by the latch. */
    private @Nullable R result;

    Part(PartRun run) {
      this.run = run;
    }

    @Override
    public void run() {
      if (claimed.getAndSet(true)) {
        return;
      }
      try {
        check();
        result = reader.apply(run);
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
        coordinator.stop();
      } catch (RuntimeException e) { // they must still be waited for
        cause.addSuppressed(e);
      }
    }
  }
}
