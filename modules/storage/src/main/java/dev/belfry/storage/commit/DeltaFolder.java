package dev.belfry.storage.commit;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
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

  /** Why a delta's last step failed, unless any step has succeeded since. */
  private final Map<Delta, BelfryException> failures = new ConcurrentHashMap<>();

  // The thread's own.
  private boolean retryScheduled;
  private long steps;

  /** Where each delta's next step starts. Copying again what was copied would need room again. */
  private final Map<Delta, byte[]> nextKeys = new HashMap<>();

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
      for (Delta earlier; (earlier = oldestDeltaOf(delta.treeId())) != null; ) {
        gate.checkOpen();
        if (thread.isShutdown()) {
          throw new BelfryException(SqlState.CLOSED, "Belfry is closed. Nothing was committed.");
        }
        BelfryException failure = failures.get(earlier);
        if (failure != null) {
          throw new BelfryException(failure.code(), failure.getMessage(), failure);
        }
        checkStop.run();
        Uninterruptibles.sleepUninterruptibly(Checkpointer.STOP_CHECK_INTERVAL);
      }
    }
  }

  private @Nullable Delta oldestDeltaOf(long treeId) {
    return pipeline.peek().deltas.stream()
        .filter(delta -> delta.treeId() == treeId)
        .findFirst()
        .orElse(null);
  }

  private void foldAll() {
    Set<Long> stuck = new HashSet<>();
    long stepsBefore = steps;
    List<Delta> deltas = pipeline.peek().deltas;
    nextKeys.keySet().retainAll(deltas);
    failures.keySet().retainAll(deltas);
    for (Delta delta : deltas) {
      if (stuck.contains(delta.treeId())) {
        continue; // a tree's deltas are folded oldest first
      }
      try {
        fold(delta);
      } catch (BelfryException e) {
        stuck.add(delta.treeId());
        if (failures.put(delta, e) == null && !thread.isShutdown()) {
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
    if (steps > stepsBefore) {
      checkpoint.run(); // which frees the pages that were replaced, and the deltas that are done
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
    boolean moves = isStoreOnTheHeap();
    while (!thread.isShutdown() && pipeline.peek().deltas.contains(delta)) {
      byte[] from = nextKeys.getOrDefault(delta, new byte[0]);
      byte[] to = planStep(delta, from);
      Consumer<NextVersion> step = version -> version.fold(delta, from, to, moves);
      if (moves) {
        pipeline.amend(step);
      } else {
        pipeline.amendIfRoom(step);
      }
      steps++;
      failures.clear();
      if (to == null) {
        return;
      }
      nextKeys.put(delta, to);
    }
  }

  /**
   * Such a store could fill up for good with a second copy, since no checkpoint frees any of it. So
   * there a step takes out of the delta what it has copied, and needs no room.
   */
  private boolean isStoreOnTheHeap() {
    try (Version version = pipeline.acquire()) {
      return version.home.store.statistics().containsKey("heap_bytes");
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
