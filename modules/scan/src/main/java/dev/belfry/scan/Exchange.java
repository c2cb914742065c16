package dev.belfry.scan;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches from a scan's workers to its caller, through one bounded queue each. A worker and
 * its queue are a <em>lane</em>, which belongs to no thread: the pool runs it while it has room,
 * and the caller runs an idle one whenever there is nothing to take. The first lane is never given
 * to the pool. The package's documentation argues why this cannot hang.
 *
 * @param <B> a batch
 */
final class Exchange<B> {
  /** A worker. For one thread at a time. */
  interface Source<B> {
    /** Works until it has something to deliver; null if it has finished. */
    @Nullable
    Parcel<B> produce();
  }

  /** Lends threads, though perhaps never. */
  interface Threads {
    void submit(Runnable task);

    /** Forgets a task, if it has not started. */
    void withdraw(Runnable task);
  }

  /** A batch of a unit of work, the news that the unit has ended, or both. */
  record Parcel<B>(long unit, boolean endsUnit, @Nullable B batch) {}

  private final List<Lane> lanes = new ArrayList<>();
  private final boolean ordered;
  private final int capacity;
  private final Threads threads;
  private final Runnable stopSources;
  private final ReentrantLock lock = new ReentrantLock();

  /** Signalled when a lane has delivered or stopped running. Only the caller waits. */
  private final Condition changed = lock.newCondition();

  /** In an ordered scan, the unit whose batches are due (P13). */
  @GuardedBy("lock")
  private long dueUnit;

  @GuardedBy("lock")
  private boolean stopped;

  @GuardedBy("lock")
  private @Nullable Throwable failure;

  /** {@code stopSources} makes every source finish soon, from any thread. */
  Exchange(
      List<Source<B>> sources,
      boolean ordered,
      int capacity,
      Threads threads,
      Runnable stopSources) {
    this.ordered = ordered;
    this.capacity = capacity;
    this.threads = threads;
    this.stopSources = stopSources;
    for (Source<B> source : sources) {
      lanes.add(new Lane(source, !lanes.isEmpty()));
    }
  }

  /** The next batch, or null at the end. Throws what any source has thrown (P12). */
  @Nullable
  B next() {
    while (true) {
      Lane idle;
      lock.lock();
      try {
        throwIfFailed();
        B batch = take();
        offerLanes();
        if (batch != null) {
          return batch;
        }
        idle = chooseIdleLane();
        if (idle != null) {
          idle.running = true;
        } else if (anyRunning()) {
          changed.awaitUninterruptibly();
        } else {
          return end();
        }
      } finally {
        lock.unlock();
      }
      if (idle != null) {
        idle.produce(false);
      }
    }
  }

  /** Stops the sources, and waits until none is running. */
  void close() {
    lock.lock();
    try {
      stop();
      while (anyRunning()) {
        changed.awaitUninterruptibly();
      }
      for (Lane lane : lanes) {
        if (lane.submitted) {
          threads.withdraw(lane);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  @GuardedBy("lock")
  private void throwIfFailed() {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new BelfryException(SqlState.INTERNAL_ERROR, "a scan failed: " + failure, failure);
    }
  }

  /** Removes parcels that are due until one has a batch. */
  @GuardedBy("lock")
  private @Nullable B take() {
    int next = lanes.size() - 1;
    while (next >= 0) {
      ArrayDeque<Parcel<B>> output = lanes.get(next--).output;
      Parcel<B> parcel = output.peek();
      if (parcel != null && (!ordered || parcel.unit() == dueUnit)) {
        output.remove();
        dueUnit += parcel.endsUnit() ? 1 : 0;
        if (parcel.batch() != null) {
          return parcel.batch();
        }
        next = lanes.size() - 1;
      }
    }
    return null;
  }

  /** Waiting until a queue is half empty lets a thread do more than one leaf per wake-up. */
  @GuardedBy("lock")
  private void offerLanes() {
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.pooled
          && !lane.submitted
          && lane.canRun()
          && lane.output.size() <= capacity / 2
          && !isDue(lane)) {
        lane.submitted = true;
        threads.submit(lane);
      }
    }
  }

  /** Whether the caller would have to wait for this lane, and so had better run it. */
  @GuardedBy("lock")
  private boolean isDue(Lane lane) {
    return ordered && lane.openUnit == dueUnit && lane.output.isEmpty();
  }

  @GuardedBy("lock")
  private @Nullable Lane chooseIdleLane() {
    Lane first = null;
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.canRun() && (first == null || isDue(lane))) {
        first = lane;
      }
    }
    return first;
  }

  @GuardedBy("lock")
  private boolean anyRunning() {
    for (Lane lane : lanes) {
      if (lane.running) {
        return true;
      }
    }
    return false;
  }

  /** Rows left over would be lost in silence, had a plugin skipped a unit's number. */
  @GuardedBy("lock")
  private @Nullable B end() {
    for (Lane lane : lanes) {
      if (!lane.output.isEmpty()) {
        throw new BelfryException(
            SqlState.INTERNAL_ERROR, "the scan plugin never ended unit " + dueUnit);
      }
    }
    return null;
  }

  @GuardedBy("lock")
  private void stop() {
    stopped = true;
    try {
      stopSources.run();
    } catch (RuntimeException e) { // the lanes must still be waited for
      failure = failure == null ? e : failure;
    }
  }

  /** Its mutable fields are guarded by the exchange's lock. */
  private final class Lane implements Runnable {
    private final Source<B> source;
    private final boolean pooled;
    private final ArrayDeque<Parcel<B>> output = new ArrayDeque<>();

    /** Whether the pool has a task for it that has not started. */
    private boolean submitted;

    private boolean running;
    private boolean finished;

    /** The unit that it has delivered a part of, or -1. */
    private long openUnit = -1;

    Lane(Source<B> source, boolean pooled) {
      this.source = source;
      this.pooled = pooled;
    }

    @Override
    public void run() {
      boolean claimed;
      lock.lock();
      try {
        submitted = false;
        claimed = !stopped && canRun();
        running |= claimed;
      } finally {
        lock.unlock();
      }
      while (claimed) {
        claimed = produce(true);
      }
    }

    boolean canRun() {
      return !running && !finished && output.size() < capacity;
    }

    /** Delivers one parcel of a running lane, and returns whether it is still running. */
    boolean produce(boolean keepRunning) {
      Parcel<B> parcel = null;
      Throwable thrown = null;
      try {
        parcel = source.produce();
      } catch (Throwable e) { // all of it is the caller's to see
        thrown = e;
      }
      lock.lock();
      try {
        running = false;
        changed.signal();
        finished = parcel == null;
        if (parcel != null) {
          output.add(parcel);
          openUnit = parcel.endsUnit() ? -1 : parcel.unit();
        }
        if (thrown != null && failure == null) {
          failure = thrown;
          stop();
        }
        running = keepRunning && !stopped && canRun();
        return running;
      } finally {
        lock.unlock();
      }
    }
  }
}
