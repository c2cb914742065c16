package dev.belfry.scan;

import dev.belfry.scan.Exchange.Parcel;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.Participant;
import dev.belfry.spi.scan.Position;
import dev.belfry.spi.scan.ScanWork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scan whose workers an {@link Exchange} runs. */
final class ParallelRun implements Run {
  private final ScanPlan plan;
  private final ScanControl control;
  private final Division division;
  private final boolean ordered;
  private final int maxBatches;
  private final List<Worker> workers = new ArrayList<>();
  private final Exchange<Entries> exchange;

  /** Batches that the caller has finished with. */
  private final Queue<Entries> spares = new ConcurrentLinkedQueue<>();

  private @Nullable Entries current;

  /** Who decides which worker reads what, and what to give back afterwards. */
  record Division(String name, Function<ScanWork, Coordinator> coordinator, Runnable release) {
    static Division by(ScanLease lease) {
      return new Division(lease.plugin().name(), lease.plugin()::coordinate, lease.release());
    }

    static Division by(SparseList list) {
      return new Division("list", work -> list, () -> {});
    }

    Coordinator coordinate(ScanPlan plan, int workers, boolean ordered, WorkerPool pool) {
      return coordinator.apply(new Work(plan, workers, ordered, pool.outputLeaves()));
    }
  }

  /**
   * The workers start at the first call of {@link #next}. The division is this run's to release
   * once the constructor has returned.
   */
  ParallelRun(
      ScanPlan plan,
      ScanControl control,
      @Nullable Sinks sinks,
      int workerCount,
      Division division,
      WorkerPool pool) {
    this.plan = plan;
    this.control = control;
    this.division = division;
    maxBatches = pool.maxBatches(workerCount);
    ordered = sinks == null && plan.scan.isOrdered();
    Coordinator coordinator = division.coordinate(plan, workerCount, ordered, pool);
    List<Exchange.Source<Entries>> sources = new ArrayList<>();
    for (int i = 0; i < workerCount; i++) {
      Worker worker = new Worker(plan, control);
      worker.walker.confine(null, null);
      workers.add(worker);
      sources.add(
          new Share(worker, coordinator.join(worker.walker), sinks == null ? null : sinks.add()));
    }
    exchange = new Exchange<>(sources, ordered, pool.outputLeaves(), pool, coordinator::stop);
  }

  @Override
  public @Nullable Entries next() {
    control.check();
    if (current != null) {
      spares.add(current);
    }
    current = exchange.next();
    return current;
  }

  @Override
  public int maxBatches() {
    return maxBatches;
  }

  @Override
  public List<Worker> workers() {
    return workers;
  }

  @Override
  public String coordinator() {
    return division.name();
  }

  @Override
  public void close() {
    try {
      exchange.close();
    } finally {
      division.release().run();
    }
  }

  /** One worker as the exchange sees it. */
  private final class Share implements Exchange.Source<Entries> {
    private final Worker worker;
    private final Participant participant;
    private final @Nullable Consumer<Entries> sink;

    Share(Worker worker, Participant participant, @Nullable Consumer<Entries> sink) {
      this.worker = worker;
      this.participant = participant;
      this.sink = sink;
    }

    @Override
    public @Nullable Parcel<Entries> produce() {
      try {
        while (worker.advance(participant)) {
          Entries batch = worker.batch();
          if (batch != null && sink != null) {
            sink.accept(batch);
          } else if (batch != null) {
            batch.detach();
            Entries spare = spares.poll();
            worker.replaceBatch(spare == null ? new Entries(plan.outputTree()) : spare);
            return new Parcel<>(participant.unit(), participant.endedUnit(), batch);
          } else if (ordered && participant.endedUnit()) {
            return new Parcel<>(participant.unit(), true, null);
          }
        }
        return null;
      } finally {
        worker.walker.rest();
      }
    }
  }

  private record Work(ScanPlan plan, int participants, boolean isOrdered, int outputLeaves)
      implements ScanWork {
    @Override
    public long leaves() {
      Tree tree = plan.target.scannedTree();
      double share = (double) plan.hull().estimate(tree) / Math.max(1, tree.size());
      return (long) Math.ceil(share * tree.statistics().getOrDefault("leaves", 1L));
    }

    @Override
    public List<Position> split(int parts) {
      List<Position> positions = new ArrayList<>();
      for (byte[] key : plan.hull().splitKeys(plan.target.scannedTree(), parts)) {
        positions.add(new Walker.Token(key));
      }
      if (plan.scan.isBackward()) {
        Collections.reverse(positions);
      }
      return positions;
    }
  }
}
