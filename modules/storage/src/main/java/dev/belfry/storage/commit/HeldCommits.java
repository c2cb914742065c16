package dev.belfry.storage.commit;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The commits that wait for one with {@link LateTrees}. There is one such at a time. Thread-safe.
 */
final class HeldCommits {
  private final ReentrantLock exclusive = new ReentrantLock(true);
  private volatile @Nullable LateTrees awaited;

  @GuardedBy("this")
  private final List<Commit> held = new ArrayList<>();

  /** Holds for every group that takes its turn from now on. {@code checkStop} may end the wait. */
  void begin(LateTrees trees, Runnable checkStop) {
    while (!Uninterruptibles.tryLockUninterruptibly(exclusive, Checkpointer.STOP_CHECK_INTERVAL)) {
      checkStop.run();
    }
    awaited = trees;
  }

  /** Keeps those of a group that must wait, and returns the others. Call it under the turn. */
  List<Commit> sift(List<Commit> group) {
    if (awaited == null) {
      return group;
    }
    synchronized (this) {
      LateTrees trees = awaited;
      List<Commit> free = new ArrayList<>();
      for (Commit commit : group) {
        boolean waits = trees != null && !commit.hasLateTrees && trees.conflictsWith(commit);
        (waits ? held : free).add(commit);
      }
      return free;
    }
  }

  /** Returns the commits that are to be submitted again. */
  List<Commit> end() {
    try {
      synchronized (this) {
        awaited = null;
        List<Commit> released = List.copyOf(held);
        held.clear();
        return released;
      }
    } finally {
      exclusive.unlock();
    }
  }
}
