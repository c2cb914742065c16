package dev.belfry.storage.commit;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.storage.log.LogWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Logs, applies and publishes one group at a time, and so owns the current version. */
final class Pipeline {
  private static final Duration HANG_CHECK_INTERVAL = Duration.ofSeconds(1);

  /** Completes, with the error for later commits, if a leader hangs in the store. */
  final CompletableFuture<BelfryException> hung = new CompletableFuture<>();

  final HeldCommits held = new HeldCommits();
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

  /** The current version without a hold on it, so only its number and metadata may be used. */
  Version peek() {
    return current;
  }

  /** Commits a group, and returns what gives each commit its outcome. */
  Runnable run(List<Commit> arrived) {
    List<Commit> group;
    BelfryException failure;
    try {
      takeTurn();
    } catch (BelfryException refusal) {
      return () -> arrived.forEach(commit -> commit.fail(refusal));
    }
    try {
      group = held.sift(arrived);
      failure = group.isEmpty() ? null : tryCommit(group);
    } finally {
      turn.unlock();
    }
    return () -> group.forEach(commit -> {
      if (failure == null) {
        commit.outcome.complete(commit.number);
      } else {
        commit.fail(failure);
      }
    });
  }

  @GuardedBy("turn")
  private @Nullable BelfryException tryCommit(List<Commit> group) {
    List<byte[]> records = new ArrayList<>(group.size());
    Publisher.Group publishing = publisher.begin(current);
    boolean synchronous = false;
    Version next;
    try {
      admit(group, publishing);
      for (Commit commit : group) {
        records.add(commit.payload);
        synchronous |= commit.synchronous;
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
      publish(next, publishing);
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

  /** Completes a group's changes and numbers it, or refuses it. */
  @GuardedBy("turn")
  private void admit(List<Commit> group, Publisher.Group publishing) {
    gate.checkOpen();
    boolean adds = false;
    long number = current.commitNumber();
    for (Commit commit : group) {
      publishing.add(commit);
      commit.number = ++number;
      adds = adds || !commit.changes.onlyRemoves();
    }
    if (adds) {
      var unused =
          current.home.watchdog.callHere(this::ensureRoom, hang -> abandonTurn(group, hang, false));
    }
  }

  /** Does that alone, for a group that is to be replicated before it is committed. */
  void admitForReplication(List<Commit> group) {
    takeTurn();
    try {
      checkWritable();
      admit(group, publisher.begin(current));
    } finally {
      turn.unlock();
    }
  }

  /** Commits a group that the cluster has agreed on, or throws why it cannot. */
  void commitReplicated(List<Commit> group) {
    takeTurn();
    try {
      checkWritable();
      BelfryException failure = tryCommit(group);
      if (failure != null) {
        throw failure;
      }
    } finally {
      turn.unlock();
    }
  }

  /**
   * An update cannot be undone, so it follows the write that a full disk may refuse. A record that
   * cannot be applied, say to a damaged page, would stop recovery too, and so must not stay.
   */
  @GuardedBy("turn")
  private Version applyOrRetract(List<Commit> group) {
    try {
      return current.home.watchdog.callHere(
          () -> successor(version -> group.forEach(commit -> version.apply(commit.changes))),
          hang -> abandonTurn(group, hang, true));
    } catch (RuntimeException | Error e) {
      if (!hung.isDone()) {
        log.retract();
      }
      throw e;
    }
  }

  private boolean ensureRoom() {
    current.home.store.ensureRoom();
    return true;
  }

  /** Does what is left to do for a leader that hangs in the store, and has the turn for good. */
  @SuppressWarnings("GuardedBy") // The watchdog keeps the leader from going on meanwhile.
  private void abandonTurn(List<Commit> group, BelfryException hang, boolean written) {
    gate.shut(hang);
    BelfryException outcome = WriteGate.refusal(hang);
    try {
      if (written) {
        log.retract();
      }
      log.flushUnlessBroken();
    } catch (BelfryException e) {
      outcome = e;
    }
    hung.complete(WriteGate.refusal(hang));
    for (Commit commit : group) {
      commit.fail(outcome);
    }
  }

  private void takeTurn() {
    while (!Uninterruptibles.tryLockUninterruptibly(turn, HANG_CHECK_INTERVAL)) {
      if (hung.isDone()) {
        throw hung.join();
      }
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

  /** If that fails before the version is visible, readers go on with the one before. */
  private void publish(Version next, Publisher.Group publishing) {
    Version previous = current;
    next.retain();
    try {
      publishing.publish(() -> current = next);
    } finally {
      (current == next ? previous : next).close();
    }
  }

  private void flushLazily() {
    takeTurn();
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
    replace(newest -> amended(change));
  }

  /** The same for one that adds entries, which a store without room refuses cleanly. */
  void amendIfRoom(Consumer<NextVersion> change) {
    replace(newest -> {
      newest.home.watchdog.runAside(newest.home.store::ensureRoom);
      return amended(change);
    });
  }

  private Version amended(Consumer<NextVersion> change) {
    try {
      return current.home.watchdog.callAside(() -> successor(change));
    } catch (BelfryException e) {
      gate.shut(e);
      throw e;
    }
  }

  /** Between two groups, replaces the current version by another of the same commit. */
  void replace(UnaryOperator<Version> successor) {
    Version previous;
    takeTurn();
    try {
      checkWritable();
      previous = current;
      current = successor.apply(previous);
    } finally {
      turn.unlock();
    }
    previous.close();
  }

  /**
   * Between two groups, goes on from a version of a later commit in another store, if
   * {@code takeOver} makes that store the one that a restart opens. It takes over the caller's
   * hold.
   */
  void jumpTo(Version later, Runnable takeOver) {
    Version previous = later;
    takeTurn();
    try {
      checkWritable();
      takeOver.run();
      previous = current;
      current = later;
      log.skipThrough(later.commitNumber());
    } finally {
      turn.unlock();
      previous.close();
    }
  }

  /** Flushes the log, starts a segment if there is room for one, and acquires that version. */
  Version cutForCheckpoint() {
    takeTurn();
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
    takeTurn();
    try {
      // A shut gate does not forbid this: a backup is just what an operator may then need.
      log.flushUnlessBroken();
      return acquire();
    } finally {
      turn.unlock();
    }
  }

  /** The same for one who relies on that flush, which a broken log would skip. */
  Version acquireFlushedIfWritable() {
    takeTurn();
    try {
      checkWritable();
      return acquireFlushed();
    } finally {
      turn.unlock();
    }
  }

  /** Acquires the current version, and passes on the records of every later group. */
  Version follow(Consumer<List<byte[]>> records) {
    takeTurn();
    try {
      Version start = acquire();
      follower = records;
      return start;
    } finally {
      turn.unlock();
    }
  }

  void stopFollowing() {
    takeTurn();
    try {
      follower = null;
    } finally {
      turn.unlock();
    }
  }

  @SuppressWarnings("GuardedBy") // A leader that hung never uses the log again.
  void close() throws IOException {
    boolean hasTurn = !hung.isDone();
    if (hasTurn) {
      takeTurn();
    }
    try (log) {
      closed = true;
      current.close();
    } finally {
      if (hasTurn) {
        turn.unlock();
      }
    }
  }

  private void checkWritable() {
    if (closed) {
      throw new BelfryException(SqlState.CLOSED, "Belfry is closed");
    }
    gate.checkOpen();
  }
}
