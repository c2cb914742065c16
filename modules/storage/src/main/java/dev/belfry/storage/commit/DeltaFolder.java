package dev.belfry.storage.commit;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Folds deltas into their trees in the background, a little at a time between groups. A step
 * changes nothing that a reader sees, so it needs no log record, and repeating it after a crash is
 * harmless. Thread-safe.
 */
final class DeltaFolder {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaFolder.class);

  // A step holds up the next group, so it is kept to about a millisecond.
  private static final int STEP_ENTRIES = 1024;
  private static final int STEP_BYTES = 256 << 10;
  private static final int STEP_LEAVES = 32;

  private static final long RETRY_SECONDS = 1;

  private final Pipeline pipeline;
  private final WriteGate gate;
  private final ScheduledExecutorService thread;
  private final Runnable checkpoint;

  /** Why the last attempt failed, by the id of the tree. */
  private final Map<Long, BelfryException> failures = new ConcurrentHashMap<>();

  /** The thread's own. */
  private boolean retryScheduled;

  DeltaFolder(
      Pipeline pipeline, WriteGate gate, ScheduledExecutorService thread, Runnable checkpoint) {
    this.pipeline = pipeline;
    this.gate = gate;
    this.thread = thread;
    this.checkpoint = checkpoint;
  }

  /** Starts on whatever deltas there are. Shutting the thread down stops it after a step. */
  void wake() {
    if (!pipeline.peek().deltas.isEmpty()) {
      schedule(this::foldAll, 0);
    }
  }

  /**
   * Waits until the trees that these deltas change have no others, so that deltas do not pile up
   * faster than they are folded. Fails if folding does, or if {@code checkStop} throws.
   */
  void awaitRoomFor(List<Delta> coming, Runnable checkStop) {
    for (Delta delta : coming) {
      while (pipeline.peek().deltas.stream().anyMatch(other -> other.treeId() == delta.treeId())) {
        gate.checkOpen();
        if (thread.isShutdown()) {
          throw new BelfryException(SqlState.CLOSED, "Belfry is closed. Nothing was committed.");
        }
        BelfryException failure = failures.get(delta.treeId());
        if (failure != null) {
          throw new BelfryException(failure.code(), failure.getMessage(), failure);
        }
        checkStop.run();
        Uninterruptibles.sleepUninterruptibly(Checkpointer.STOP_CHECK_INTERVAL);
      }
    }
  }

  private void foldAll() {
    Set<Long> stuck = new HashSet<>();
    boolean folded = false;
    for (Delta delta : pipeline.peek().deltas) {
      if (stuck.contains(delta.treeId())) {
        continue; // a tree's deltas are folded oldest first
      }
      try {
        fold(delta);
        failures.remove(delta.treeId());
        folded = true;
      } catch (BelfryException e) {
        stuck.add(delta.treeId());
        if (failures.put(delta.treeId(), e) == null && !thread.isShutdown()) {
          LOG.warn("a large commit stays beside its tree for now: {}", e.getMessage());
        }
      } catch (RuntimeException | Error e) {
        gate.shut(e);
        return;
      }
    }
    if (thread.isShutdown() || gate.reasonShut().isPresent()) {
      return;
    }
    if (folded) {
      checkpoint.run(); // which frees the deltas' space
    }
    if (!stuck.isEmpty() && !retryScheduled) {
      retryScheduled = true;
      schedule(this::retry, RETRY_SECONDS);
    }
  }

  private void retry() {
    retryScheduled = false;
    foldAll();
  }

  /** The delta may go meanwhile, with its tree or in a swap. */
  private void fold(Delta delta) {
    byte[] next = {};
    while (!thread.isShutdown() && pipeline.peek().deltas.contains(delta)) {
      byte[] from = next;
      byte[] to = planStep(delta, from);
      pipeline.amendIfRoom(version -> version.fold(delta, from, to));
      if (to == null) {
        return;
      }
      next = to;
    }
  }

  /**
   * Returns where the next step ends; null for the last. It reads that step's pages outside the
   * turn, which also keeps a damaged one from failing an update and so stopping all writes.
   */
  private byte @Nullable [] planStep(Delta delta, byte[] from) {
    try (Version version = pipeline.acquire();
        EntrySource changes = new TreeSource(version.snapshot.tree(delta.deltaId()), from);
        LeafCursor target = version.snapshot.tree(delta.treeId()).cursor()) {
      int leaves = 0;
      long bytes = 0;
      for (int entries = 0; changes.next(); entries++) {
        if (entries == STEP_ENTRIES || bytes >= STEP_BYTES || leaves == STEP_LEAVES) {
          return changes.key();
        }
        bytes += changes.keyLength() + changes.valueLength();
        if (leaves == 0 || target.locate(changes.bytes(), changes.keyLength()) != 0) {
          target.seek(changes.bytes(), changes.keyLength());
          leaves++;
        }
      }
      return null;
    }
  }

  private void schedule(Runnable task, long delaySeconds) {
    try {
      var unused = thread.schedule(task, delaySeconds, SECONDS);
    } catch (RejectedExecutionException closing) {
      LOG.debug("the next start goes on folding", closing);
    }
  }
}
