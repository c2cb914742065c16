package dev.belfry.engine.lock;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every lock of one engine. Thread-safe. */
public final class LockTable {
  /** A release lets go of the mutex this often, so that a huge transaction stalls nobody. */
  private static final int RELEASES_PER_HOLD = 1024;

  /** No sleep is shorter, so a time-out below it means "do not wait". */
  private static final long SHORTEST_WAIT_NANOS = 1_000;

  private final ReentrantLock mutex = new ReentrantLock();

  @GuardedBy("mutex")
  private Map<LockKey, Lock> locks = new HashMap<>();

  /** Gates are named by numbers below any object's id. */
  @GuardedBy("mutex")
  private long lastGateId;

  /** One hold on a row or a unique key. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Held(long treeId, byte[] key, LockMode mode, long ordinal) {}

  /** Takes a lock if that needs no wait. */
  public boolean tryAcquire(LockOwner owner, LockKey key, LockMode mode) {
    mutex.lock();
    try {
      LockRequest claim = claimOf(owner, key, mode);
      return claim == null || tryGrant(claim);
    } finally {
      mutex.unlock();
    }
  }

  /** Takes a lock, or fails on a deadlock or as {@code waitLimit} decides. */
  public void acquire(
      LockOwner owner,
      LockKey key,
      LockMode mode,
      LockWaitLimit waitLimit,
      Supplier<String> target) {
    mutex.lock();
    try {
      LockRequest claim = claimOf(owner, key, mode);
      if (claim != null && !tryGrant(claim)) {
        await(claim, waitLimit, target.get());
      }
    } finally {
      mutex.unlock();
    }
  }

  /** Takes nothing, but waits until no other owner is changing a key. */
  public void awaitChange(
      LockOwner owner, LockKey key, LockWaitLimit waitLimit, Supplier<String> target) {
    mutex.lock();
    try {
      Lock lock = locks.get(key);
      LockRequest observer = lock == null ? null : new LockRequest(owner, lock, null);
      if (observer != null && !observer.lock.admits(observer)) {
        await(observer, waitLimit, target.get());
      }
    } finally {
      mutex.unlock();
    }
  }

  /** Releases, newest first, the locks taken since {@code mark}. */
  public void releaseTo(LockOwner owner, long mark) {
    for (int released = 0; owner.holdsAnySince(mark); ) {
      mutex.lock();
      try {
        do {
          release(owner.granted.remove(owner.held() - 1));
        } while (++released % RELEASES_PER_HOLD != 0 && owner.holdsAnySince(mark));
        if (released > RELEASES_PER_HOLD && locks.size() < RELEASES_PER_HOLD) {
          locks = new HashMap<>(locks); // a HashMap's table never shrinks by itself
        }
      } finally {
        mutex.unlock();
      }
    }
  }

  /** Lowers an owner's hold on a key, or with null ends it. Its owner then has no use for marks. */
  public void weaken(LockOwner owner, LockKey key, @Nullable LockMode mode) {
    mutex.lock();
    try {
      owner.granted.clear();
      Lock lock = locks.get(key);
      LockRequest held =
          lock == null ? null : lock.heldBy(owner); // A close may have ended it first.
      if (held != null && held.mode != mode) {
        held.weaker = mode == null ? null : new LockRequest(owner, held.lock, mode);
        release(held);
      }
    } finally {
      mutex.unlock();
    }
  }

  /** An owner's holds on rows and unique keys, in key order. For its own thread. */
  public List<Held> entryLocksOf(LockOwner owner) {
    return owner.granted.stream()
        .filter(request -> request.lock.key.isEntry)
        .sorted(Comparator.comparing(request -> request.lock.key))
        .map(request -> new Held(
            request.lock.key.objectId(),
            request.lock.key.bytes(),
            requireNonNull(request.mode),
            request.ordinal))
        .toList();
  }

  /** Releases just those, which the owner now keeps behind its gate. */
  public void releaseEntryLocks(LockOwner owner) {
    List<LockRequest> names = new ArrayList<>();
    for (List<LockRequest> batch :
        Lists.partition(Lists.reverse(owner.granted), RELEASES_PER_HOLD)) {
      mutex.lock();
      try {
        for (LockRequest request : batch) {
          if (request.lock.key.isEntry) {
            release(request);
          } else {
            names.add(request);
          }
        }
      } finally {
        mutex.unlock();
      }
    }
    owner.granted.clear();
    owner.granted.addAll(Lists.reverse(names));
  }

  /** The rows and unique keys of these trees that anybody else holds. */
  public List<LockKey> entriesOfOthers(LockOwner owner, Set<Long> treeIds) {
    mutex.lock();
    try {
      return locks.values().stream()
          .filter(lock -> lock.key.isEntry && treeIds.contains(lock.key.objectId()))
          .filter(lock -> lock.heldBy(owner) == null)
          .map(lock -> lock.key)
          .toList();
    } finally {
      mutex.unlock();
    }
  }

  /**
   * Releases an owner's <i>gate</i>, which stands for the locks that it keeps outside the table,
   * and if asked gives it a new one. Others wait for a gate with {@link #awaitChange}.
   */
  public @Nullable LockKey replaceGate(LockOwner owner, boolean wantsAnother) {
    mutex.lock();
    try {
      if (owner.gate != null) {
        release(owner.gate);
        owner.gate = null;
      }
      if (!wantsAnother) {
        return null;
      }
      LockKey key = LockKey.ofName(--lastGateId, "");
      Lock lock = locks.computeIfAbsent(key, Lock::new);
      lock.grant(new LockRequest(owner, lock, LockMode.EXCLUSIVE));
      owner.gate = owner.granted.remove(owner.held() - 1);
      return key;
    } finally {
      mutex.unlock();
    }
  }

  /** Makes a waiting owner consult its {@link LockWaitLimit} again. */
  public void wake(LockOwner owner) {
    mutex.lock();
    try {
      if (owner.session.waiting != null) {
        owner.session.waiting.wake();
      }
    } finally {
      mutex.unlock();
    }
  }

  /** The holders that an owner conflicts with, or else the head of its queue; none if it runs. */
  public List<Integer> blockingSessions(LockOwner owner) {
    mutex.lock();
    try {
      LockRequest wanted = owner.session.waiting;
      if (wanted == null) {
        return List.of();
      }
      Stream<LockRequest> blockers = wanted.lock.holdersAdmit(wanted)
          ? Stream.ofNullable(wanted.lock.firstWaiter())
          : wanted.lock.holders().stream().filter(wanted::isBlockedBy);
      return blockers.map(blocker -> blocker.owner.sessionId).toList();
    } finally {
      mutex.unlock();
    }
  }

  @GuardedBy("mutex")
  private void release(LockRequest claim) {
    claim.lock.release(claim);
    if (claim.lock.isUnused()) {
      locks.remove(claim.lock.key);
    }
  }

  /** A claim to {@code mode} and to all that the owner holds; null if that is nothing new. */
  @GuardedBy("mutex")
  private @Nullable LockRequest claimOf(LockOwner owner, LockKey key, LockMode mode) {
    Lock lock = locks.computeIfAbsent(key, Lock::new);
    LockRequest held = lock.heldBy(owner);
    if (held == null || held.mode == null) {
      return new LockRequest(owner, lock, mode);
    }
    return held.mode.covers(mode) ? null : new LockRequest(owner, lock, held.mode.with(mode));
  }

  private static boolean tryGrant(LockRequest claim) {
    if (!claim.lock.admits(claim)) {
      return false;
    }
    claim.lock.grant(claim);
    return true;
  }

  @GuardedBy("mutex")
  private void await(LockRequest claim, LockWaitLimit waitLimit, String target) {
    // Whoever is out of time already must not queue, search, or be told of a deadlock.
    var unused = waitLimit.remainingNanos(SHORTEST_WAIT_NANOS, target);
    Condition turn = mutex.newCondition();
    claim.turn = turn;
    claim.lock.enqueue(claim);
    try {
      breakCycles(claim.owner.session, target);
      sleepUntilGranted(claim, turn, waitLimit, target);
    } finally {
      if (claim.owner.session.waiting == claim) {
        claim.lock.withdraw(claim);
      }
    }
  }

  /** Where only a queue's order closes a cycle, letting that waiter go first breaks it. */
  private static void breakCycles(LockOwner owner, String target) {
    while (true) {
      List<LockOwner> cycle = WaitCycles.through(owner);
      if (cycle.isEmpty()) {
        return;
      }
      LockRequest onlyQueued = WaitCycles.firstWithoutConflict(cycle);
      if (onlyQueued == null) {
        throw deadlock(cycle, target);
      }
      onlyQueued.lock.promote(onlyQueued);
    }
  }

  private static void sleepUntilGranted(
      LockRequest claim, Condition turn, LockWaitLimit waitLimit, String target) {
    long start = System.nanoTime();
    try {
      while (claim.owner.session.waiting == claim) {
        turn.awaitNanos(waitLimit.remainingNanos(System.nanoTime() - start, target));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException(SqlState.CANCELLED, "interrupted while waiting for " + target, e);
    }
  }

  private static BelfryException deadlock(List<LockOwner> cycle, String target) {
    String chain =
        cycle.stream().map(owner -> "session " + owner.sessionId).collect(joining(" waits for "));
    return new BelfryException(
        SqlState.DEADLOCK,
        "deadlock over %s: %s waits for session %d. Roll back, then retry."
            .formatted(target, chain, cycle.get(0).sessionId));
  }
}
