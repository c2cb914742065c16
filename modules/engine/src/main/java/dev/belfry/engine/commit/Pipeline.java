package dev.belfry.engine.commit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.engine.log.LogWriter;
import dev.belfry.engine.notify.PreparedNotify;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Logs, applies and publishes one group at a time, and so owns the current version. */
final class Pipeline {
  final LongAdder commits = new LongAdder();
  final LongAdder groups = new LongAdder();

  /** Fair, so that a checkpoint gets its turn between the groups of a busy leader. */
  private final ReentrantLock turn = new ReentrantLock(true);

  @GuardedBy("turn")
  private final CommitLog log;

  private final WriteGate gate;
  private final Publisher publisher;

  /** Written under the turn. The pipeline is one of its holders. */
  private volatile Version current;

  private volatile boolean closed;

  @GuardedBy("turn")
  private @Nullable Consumer<List<byte[]>> follower;

  Pipeline(
      Version recovered,
      LogWriter log,
      WriteGate gate,
      Publisher publisher,
      ScheduledExecutorService timer) {
    this.current = recovered;
    this.log = new CommitLog(log, gate, timer, this::flushLazily);
    this.gate = gate;
    this.publisher = publisher;
  }

  /** The current version, which the caller closes. Never waits. */
  Version acquire() {
    while (!closed) {
      Version version = current;
      if (version.tryRetain()) {
        return version;
      }
    }
    throw new BelfryException(SqlState.CLOSED, "Belfry is closed");
  }

  /** The current version without a hold on it, so only its number and catalog may be used. */
  Version peek() {
    return current;
  }

  /** Commits a group, and returns what gives each commit its outcome. */
  Runnable run(List<Commit> group) {
    BelfryException failure;
    turn.lock();
    try {
      failure = tryCommit(group);
    } finally {
      turn.unlock();
    }
    return () -> group.forEach(commit -> {
      if (failure == null) {
        commit.outcome.complete(null);
      } else {
        commit.fail(failure);
      }
    });
  }

  @GuardedBy("turn")
  private @Nullable BelfryException tryCommit(List<Commit> group) {
    List<byte[]> records = new ArrayList<>(group.size());
    Sequencer sequencer = new Sequencer(current);
    boolean synchronous = false;
    Version next;
    try {
      gate.checkOpen();
      boolean adds = false;
      for (Commit commit : group) {
        sequencer.complete(commit);
        records.add(commit.payload);
        adds = adds || !commit.changes.onlyRemoves();
        synchronous |= commit.synchronous;
      }
      if (adds) {
        current.home.store.ensureRoom();
      }
      log.write(records);
      next = applyOrRetract(group);
    } catch (BelfryException refusal) {
      return refusal;
    } catch (RuntimeException | Error e) {
      return new BelfryException(SqlState.INTERNAL_ERROR, "nothing was committed: " + e, e);
    }
    try (next) {
      log.settle(synchronous);
      next.retain();
      publish(next, group);
      publisher.channelsChanged(sequencer.changedChannelIds);
      if (follower != null) {
        follower.accept(records);
      }
      commits.add(group.size());
      groups.increment();
      return null;
    } catch (RuntimeException | Error e) {
      gate.shut(e);
      return WriteGate.outcomeUnknown(e);
    }
  }

  /**
   * An update cannot be undone, so it follows the write that a full disk may refuse. A record that
   * cannot be applied, say to a damaged page, would stop recovery too, and so must not stay.
   */
  @GuardedBy("turn")
  private Version applyOrRetract(List<Commit> group) {
    try {
      return successor(version -> group.forEach(commit -> version.apply(commit.changes)));
    } catch (RuntimeException | Error e) {
      log.retract();
      throw e;
    }
  }

  /** A store whose update has failed takes no other, so a failure shuts the gate. */
  private Version successor(Consumer<NextVersion> change) {
    try {
      NextVersion next = new NextVersion(current);
      change.accept(next);
      return next.finish();
    } catch (RuntimeException | Error e) {
      gate.shut(e);
      throw e;
    }
  }

  private void publish(Version next, List<Commit> group) {
    List<PreparedNotify> notifications = new ArrayList<>(0);
    for (Commit commit : group) {
      if (commit.notifications != null) {
        notifications.add(commit.notifications);
      }
    }
    try (Version previous = current) {
      if (notifications.isEmpty()) {
        current = next;
      } else {
        publisher.publish(() -> current = next, notifications);
      }
    }
  }

  private void flushLazily() {
    turn.lock();
    try {
      if (!closed) {
        log.flushAsScheduled();
      }
    } finally {
      turn.unlock();
    }
  }

  /** Publishes a change that needs no log record, because no reader can tell it. */
  void amend(Consumer<NextVersion> change) {
    replace(newest -> successor(change));
  }

  /** Between two groups, replaces the current version by another of the same commit. */
  void replace(UnaryOperator<Version> successor) {
    Version previous;
    turn.lock();
    try {
      checkWritable();
      previous = current;
      current = successor.apply(previous);
    } finally {
      turn.unlock();
    }
    previous.close();
  }

  /** Flushes the log, starts a segment if there is room for one, and acquires that version. */
  Version cutForCheckpoint() {
    turn.lock();
    try {
      checkWritable();
      log.cut();
      return acquire();
    } finally {
      turn.unlock();
    }
  }

  /** Acquires the current version once it is flushed. */
  Version acquireFlushed() {
    turn.lock();
    try {
      // A shut gate does not forbid this: a backup is just what an operator may then need.
      log.flushUnlessBroken();
      return acquire();
    } finally {
      turn.unlock();
    }
  }

  /** Acquires the current version, and passes on the records of every later group. */
  Version follow(Consumer<List<byte[]>> records) {
    turn.lock();
    try {
      Version start = acquire();
      follower = records;
      return start;
    } finally {
      turn.unlock();
    }
  }

  void stopFollowing() {
    turn.lock();
    try {
      follower = null;
    } finally {
      turn.unlock();
    }
  }

  void close() throws IOException {
    turn.lock();
    try {
      closed = true;
      try (log) {
        current.close();
      }
    } finally {
      turn.unlock();
    }
  }

  private void checkWritable() {
    if (closed) {
      throw new BelfryException(SqlState.CLOSED, "Belfry is closed");
    }
    gate.checkOpen();
  }
}
