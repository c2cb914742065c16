package dev.belfry.scan;

import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.scan.LeafWalker.Move;
import dev.belfry.spi.scan.Participant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A scan on the caller's thread alone, which needs no plugin. */
final class SerialRun implements Run {
  private final Worker worker;
  private final @Nullable Consumer<Entries> sink;
  private final Participant participant;

  SerialRun(ScanPlan plan, ScanControl control, @Nullable Sinks sinks, @Nullable SparseList list) {
    worker = new Worker(plan, control);
    sink = sinks == null ? null : sinks.add();
    participant = alone(plan, worker, list);
  }

  /** What leads a worker through the whole scan. */
  static Participant alone(ScanPlan plan, Worker worker, @Nullable SparseList list) {
    return list != null ? list.join(worker.walker) : new Walk(plan, worker.walker);
  }

  @Override
  public @Nullable Entries next() {
    while (!worker.isAtLimit() && worker.advance(participant)) {
      Entries batch = worker.batch();
      if (batch == null) {
        continue;
      }
      if (sink == null) {
        batch.detach();
        worker.walker.rest();
        return batch;
      }
      sink.accept(batch);
    }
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
  public String coordinator() {
    return "serial";
  }

  @Override
  public void close() {
    worker.walker.rest();
  }

  /** Goes wherever the walker says. */
  private static final class Walk implements Participant {
    private final Walker walker;
    private Move move;

    Walk(ScanPlan plan, Walker walker) {
      this.walker = walker;
      move = !plan.isEmpty && walker.confine(null, null) ? Move.DESCEND : Move.END;
    }

    @Override
    public boolean advance() {
      switch (move) {
        case STEP -> walker.stepTo(walker.siblingId());
        case DESCEND -> walker.descend();
        case END -> {
          return false;
        }
      }
      move = walker.read();
      return true;
    }

    @Override
    public long unit() {
      return 0;
    }

    @Override
    public boolean endedUnit() {
      return move == Move.END;
    }
  }
}
