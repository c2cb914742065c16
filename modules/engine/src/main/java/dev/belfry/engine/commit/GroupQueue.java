package dev.belfry.engine.commit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Forms commits into groups, and finds each group a leader. A lone committer leads its own group,
 * with no hand-off. Commits that arrive meanwhile form the next, which the background thread leads
 * until none is left, so that no caller works for others for longer than one group.
 */
final class GroupQueue {
  /** Keeps a segment readable into one array, however many large commits meet. */
  private static final long MAX_GROUP_BYTES = 16 << 20;

  private final Consumer<List<Commit>> pipeline;
  private final Executor background;

  @GuardedBy("this")
  private List<Commit> waiting = new ArrayList<>();

  @GuardedBy("this")
  private boolean hasLeader;

  @GuardedBy("this")
  private boolean closed;

  /** {@code pipeline} gives each commit of a group its outcome, and never throws. */
  GroupQueue(Consumer<List<Commit>> pipeline, Executor background) {
    this.pipeline = pipeline;
    this.background = background;
  }

  void submit(Commit commit, boolean callerMayLead) {
    boolean accepted;
    boolean leads = false;
    synchronized (this) {
      accepted = !closed;
      if (accepted) {
        waiting.add(commit);
        leads = !hasLeader;
        hasLeader = true;
      }
    }
    if (!accepted) {
      commit.fail(new BelfryException(SqlState.CLOSED, "Belfry is closed. Nothing was committed."));
    } else if (leads && (!callerMayLead || leadOneGroup())) {
      background.execute(this::leadUntilEmpty);
    }
  }

  /** Refuses further commits, and waits until the accepted ones have their outcomes. */
  synchronized void close() {
    closed = true;
    boolean interrupted = false;
    while (hasLeader) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void leadUntilEmpty() {
    boolean more = true;
    while (more) {
      more = leadOneGroup();
    }
  }

  /** Returns true if the caller is still the leader, because more commits are waiting. */
  private boolean leadOneGroup() {
    pipeline.accept(takeGroup());
    synchronized (this) {
      hasLeader = !waiting.isEmpty();
      if (closed) {
        notifyAll();
      }
      return hasLeader;
    }
  }

  private synchronized List<Commit> takeGroup() {
    List<Commit> group = waiting;
    int size = 0;
    for (long bytes = 0; size < group.size() && bytes < MAX_GROUP_BYTES; size++) {
      Commit next = group.get(size);
      boolean alone = next.definesChannels(); // so that a group has one set of channels
      if (alone && size > 0) {
        break;
      }
      bytes += alone ? MAX_GROUP_BYTES : next.bytes();
    }
    List<Commit> rest = group.subList(size, group.size());
    waiting = new ArrayList<>(rest);
    rest.clear();
    return group;
  }
}
