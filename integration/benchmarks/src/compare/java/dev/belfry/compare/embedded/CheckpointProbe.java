package dev.belfry.compare.embedded;

import static dev.belfry.compare.embedded.BelfryStore.LOADED;

import com.google.common.math.Quantiles;
import dev.belfry.api.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The 99th percentile of commit time, during checkpoints and between them. The writers rewrite
 * random rows of the loaded table, so that nearly every commit leaves a page to be written.
 */
final class CheckpointProbe {
  private static final int WRITERS = 4;
  private static final int CHECKPOINTS = 3;

  private enum Phase {
    WARMING,
    USUAL,
    CHECKPOINT,
    OVER
  }

  private final Queue<Long> usualNanos = new ConcurrentLinkedQueue<>();
  private final Queue<Long> duringNanos = new ConcurrentLinkedQueue<>();
  private volatile Phase phase = Phase.WARMING;

  /** Takes the measurement. */
  CheckpointProbe(BelfryStore store) throws Exception {
    List<Thread> writers = new ArrayList<>();
    for (int i = 0; i < WRITERS; i++) {
      SplittableRandom random = new SplittableRandom(i);
      writers.add(new Thread(() -> write(store, random)));
    }
    writers.forEach(Thread::start);
    Thread.sleep(Turn.WARMUP_MILLIS);
    store.belfry.management().checkpoint();
    for (int i = 0; i < CHECKPOINTS; i++) {
      phase = Phase.USUAL;
      Thread.sleep(Turn.MILLIS / 2);
      phase = Phase.CHECKPOINT;
      store.belfry.management().checkpoint();
    }
    phase = Phase.OVER;
    for (Thread writer : writers) {
      writer.join();
    }
    Stores.checkAndCache(store);
  }

  double usualMicros() {
    return Quantiles.percentiles().index(99).compute(usualNanos) / 1e3;
  }

  double duringMicros() {
    return Quantiles.percentiles().index(99).compute(duringNanos) / 1e3;
  }

  private void write(BelfryStore store, SplittableRandom random) {
    for (Phase atStart = phase; atStart != Phase.OVER; atStart = phase) {
      Row row = BelfryStore.row(LOADED, random.nextInt(Turn.ROWS));
      long startNanos = System.nanoTime();
      store.database.write(transaction -> transaction.upsert(row));
      long nanos = System.nanoTime() - startNanos;
      if (atStart == Phase.CHECKPOINT || phase == Phase.CHECKPOINT) {
        duringNanos.add(nanos);
      } else if (atStart == Phase.USUAL) {
        usualNanos.add(nanos);
      }
    }
  }
}
