package dev.belfry.scan;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.scan.ParallelRun.Division;
import dev.belfry.spi.scan.Coordinator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A scan whose rows never leave its workers, since each runs a reader of its own. */
final class Parts {
  private final WorkerPool pool;
  private final Coordinator coordinator;
  private final List<PartRun> runs = new ArrayList<>();
  private volatile boolean hasFailed;

  Parts(ScanPlan plan, ScanControl control, int workers, Division division, WorkerPool pool) {
    this.pool = pool;
    coordinator = division.coordinate(plan, workers, false, pool);
    for (int i = 0; i < workers; i++) {
      Worker worker = new Worker(plan, control);
      worker.walker.confine(null, null);
      runs.add(
          new PartRun(worker, coordinator.join(worker.walker), division.name(), true, this::check));
    }
  }

  /** Returns or throws once no reader is running. */
  <R> List<R> read(Function<Run, R> reader) {
    return new Shares<>(runs.size(), i -> reader.apply(runs.get(i)), this::stop, pool).run();
  }

  private void stop() {
    hasFailed = true;
    coordinator.stop();
  }

  private void check() {
    if (hasFailed) {
      throw new BelfryException(SqlState.CANCELLED, "another worker of the scan has failed");
    }
  }
}
