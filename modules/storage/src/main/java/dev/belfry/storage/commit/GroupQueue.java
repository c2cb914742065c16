package dev.belfry.storage.commit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Forms commits into groups, and finds each group a leader. A lone committer leads its own group,
 * with no hand-off. Commits that arrive meanwhile form the next, which the background thread leads
 * until none is left, so that no caller works for others for longer than one group.
 *
 * <p>Busy committers would settle into two groups that take turns, each missing the other's flush.
 * So the background thread first waits a little for those that it has just released. That pays if
 * they are back sooner than a group takes, and it is left off for a while whenever they were not.
 */
final class GroupQueue {
  /** Keeps a segment readable into one array, however many large commits meet. */
  private static final long MAX_GROUP_BYTES = 16 << 20;

  /** However slow the disk, nobody waits longer than this for others to join. */
  private static final long MAX_GATHER_NANOS = MILLISECONDS.toNanos(2);

  private static final int GROUPS_AFTER_A_MISS = 16;

  private final Function<List<Commit>, Runnable> pipeline;
  private final Executor background;

  @GuardedBy("this")
  private List<Commit> waiting = new ArrayList<>();

  @GuardedBy("this")
  private boolean hasLeader;

  @GuardedBy("this")
  private boolean closed;

  /** Why commits are refused, once a leader has been given up. */
  @GuardedBy("this")
  private @Nullable BelfryException abandoned;

  /** The leader, while it waits for {@link #expected} commits. */
  @GuardedBy("this")
  private @Nullable Thread gatherer;

  @GuardedBy("this")
  private int expected;

  // The leader's own.
  private long lastGroupNanos;
  private int lastGroupSize;
  private int groupsUntilGathering;

  /** {@code pipeline} commits a group, and returns what gives each its outcome. Neither throws. */
  GroupQueue(Function<List<Commit>, Runnable> pipeline, Executor background) {
    this.pipeline = pipeline;
    this.background = background;
  }

  void submit(Commit commit, boolean callerMayLead) {
    BelfryException refusal;
    boolean leads = false;
    Thread complete = null;
    synchronized (this) {
      refusal = closed
          ? new BelfryException(SqlState.CLOSED, "Belfry is closed. Nothing was committed.")
          : abandoned;
      if (refusal == null) {
        waiting.add(commit);
        leads = !hasLeader;
        hasLeader = true;
        if (gatherer != null && waiting.size() == expected) {
          complete = gatherer;
        }
      }
    }
    LockSupport.unpark(complete);
    if (refusal != null) {
      commit.fail(refusal);
    } else if (leads && (!callerMayLead || leadOneGroup())) {
      background.execute(this::leadUntilEmpty);
    }
  }

  /** Fails the waiting commits and all later ones, since their leader may never come back. */
  void abandon(BelfryException reason) {
    List<Commit> stranded;
    synchronized (this) {
      abandoned = reason;
      stranded = waiting;
      waiting = new ArrayList<>();
      notifyAll();
    }
    stranded.forEach(commit -> commit.fail(reason));
  }

  /** Refuses further commits, and waits until the accepted ones have their outcomes. */
  synchronized void close() {
    closed = true;
    boolean interrupted = false;
    while (hasLeader && abandoned == null) {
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
      gather();
      more = leadOneGroup();
    }
  }

  private void gather() {
    if (--groupsUntilGathering > 0) {
      return;
    }
    long deadline = System.nanoTime() + Math.min(lastGroupNanos, MAX_GATHER_NANOS);
    setGatherer(Thread.currentThread());
    for (long left; missing() > 0 && (left = deadline - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
    setGatherer(null);
    groupsUntilGathering = missing() > lastGroupSize / 4 ? GROUPS_AFTER_A_MISS : 0;
  }

  private synchronized void setGatherer(@Nullable Thread leader) {
    gatherer = leader;
  }

  /** How many commits are still to come. */
  private synchronized int missing() {
    return closed ? 0 : expected - waiting.size();
  }

  /** Returns true if the caller is still the leader, because more commits are waiting. */
  private boolean leadOneGroup() {
    List<Commit> group = takeGroup();
    long startNanos = System.nanoTime();
    Runnable release = pipeline.apply(group);
    lastGroupNanos = System.nanoTime() - startNanos;
    lastGroupSize = group.size();
    synchronized (this) {
      expected = waiting.size() + group.size();
    }
    release.run();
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
      boolean alone = next.mustBeAlone();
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
