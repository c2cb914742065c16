package dev.belfry.scan;

import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.scan.Participant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's share of a scan, read on that worker's thread. Its batches lie in the leaf, which it
 * holds until the next one is asked for.
 *
 * @param checkOthers throws if another part has failed
 */
record PartRun(
    Worker worker,
    Participant participant,
    String coordinator,
    boolean isPart,
    Runnable checkOthers)
    implements Run {
  @Override
  public @Nullable Entries next() {
    while (!worker.isAtLimit() && worker.advance(participant)) {
      if (worker.batch() != null) {
        return worker.batch();
      }
    }
    checkOthers.run(); // a scan that was stopped must not look complete
    return null;
  }

  @Override
  public int maxBatches() {
    return 1;
  }

  @Override
  public List<Worker> workers() {
    return List.of(worker);
  }

  @Override
  public void close() {
    worker.walker.rest();
  }
}
