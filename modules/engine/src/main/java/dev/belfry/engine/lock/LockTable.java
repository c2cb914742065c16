package dev.belfry.engine.lock;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Every lock of one engine. Thread-safe. */
public final class LockTable {
  /** A release lets go of the mutex this often, so that a huge transaction stalls nobody. */
  private static final int RELEASES_PER_HOLD = 1024;

  private final ReentrantLock mutex = new ReentrantLock();

  @GuardedBy("mutex")
  private Map<LockKey, Lock> locks = new HashMap<>();

  /** Takes a lock if that needs no wait. */
  public boolean tryAcquire(LockOwner owner, LockKey key, LockMode mode) {
    mutex.lock();
    try {
      return tryGrant(new Claim(owner, locks.computeIfAbsent(key, Lock::new), mode));
    } finally {
      mutex.unlock();
    }
  }

  /** Takes a lock, or fails on a deadlock or as {@code patience} decides. */
  public void acquire(
      LockOwner owner, LockKey key, LockMode mode, Patience patience, Supplier<String> target) {
    mutex.lock();
    try {
      Claim claim = new Claim(owner, locks.computeIfAbsent(key, Lock::new), mode);
      if (!tryGrant(claim)) {
        await(claim, patience, target.get());
      }
    } finally {
      mutex.unlock();
    }
  }

  /** Releases, newest first, the locks taken since the owner held {@code mark} of them. */
  public void releaseTo(LockOwner owner, int mark) {
    boolean huge = owner.held() - mark > RELEASES_PER_HOLD;
    while (owner.held() > mark) {
      mutex.lock();
      try {
        for (int i = 0; i < RELEASES_PER_HOLD && owner.held() > mark; i++) {
          Claim claim = owner.granted.remove(owner.held() - 1);
          claim.lock.release(claim);
          if (claim.lock.isUnused()) {
            locks.remove(claim.lock.key);
          }
        }
        if (huge && locks.size() < RELEASES_PER_HOLD) {
          locks = new HashMap<>(locks); // a HashMap's table never shrinks by itself
        }
      } finally {
        mutex.unlock();
      }
    }
  }

  /** Makes a waiting owner consult its {@link Patience} again. */
  public void wake(LockOwner owner) {
    mutex.lock();
    try {
      if (owner.waiting != null) {
        owner.waiting.wake();
      }
    } finally {
      mutex.unlock();
    }
  }

  /** The sessions that an owner is waiting for; none if it is not waiting. */
  public List<Integer> blockingSessions(LockOwner owner) {
    mutex.lock();
    try {
      return blockersOf(owner).stream()
          .map(blocker -> blocker.sessionId)
          .distinct()
          .toList();
    } finally {
      mutex.unlock();
    }
  }

  private static boolean tryGrant(Claim claim) {
    if (claim.lock.isHeldBy(claim.owner, claim.mode)) {
      return true;
    }
    if (!claim.lock.admits(claim)) {
      return false;
    }
    claim.lock.grant(claim);
    return true;
  }

  @GuardedBy("mutex")
  private void await(Claim claim, Patience patience, String target) {
    Condition turn = mutex.newCondition();
    claim.turn = turn;
    claim.lock.enqueue(claim);
    try {
      List<LockOwner> cycle = cycleThrough(claim.owner);
      if (cycle.isEmpty()) {
        sleepUntilGranted(claim, turn, patience, target);
      } else if (claim.lock.holdersAdmit(claim)) {
        // Only the queue's order closes the cycle, so going first is enough to break it.
        claim.lock.grant(claim);
      } else {
        throw deadlock(cycle, target);
      }
    } finally {
      if (claim.owner.waiting == claim) {
        claim.lock.withdraw(claim);
      }
    }
  }

  private static void sleepUntilGranted(
      Claim claim, Condition turn, Patience patience, String target) {
    long start = System.nanoTime();
    try {
      while (claim.owner.waiting == claim) {
        turn.awaitNanos(patience.remainingNanos(System.nanoTime() - start, target));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException(SqlState.CANCELLED, "interrupted while waiting for " + target, e);
    }
  }

  /** The shortest chain of waits from {@code start} back to itself; empty if there is none. */
  private static List<LockOwner> cycleThrough(LockOwner start) {
    Map<LockOwner, LockOwner> reachedFrom = new HashMap<>();
    Queue<LockOwner> frontier = new ArrayDeque<>(List.of(start));
    while (!frontier.isEmpty() && !reachedFrom.containsKey(start)) {
      LockOwner waiter = frontier.remove();
      for (LockOwner blocker : blockersOf(waiter)) {
        if (reachedFrom.putIfAbsent(blocker, waiter) == null) {
          frontier.add(blocker);
        }
      }
    }
    List<LockOwner> cycle = new ArrayList<>();
    for (LockOwner owner = reachedFrom.get(start); owner != null; owner = reachedFrom.get(owner)) {
      cycle.add(owner);
      if (owner == start) {
        break;
      }
    }
    Collections.reverse(cycle);
    return cycle;
  }

  private static List<LockOwner> blockersOf(LockOwner owner) {
    Claim claim = owner.waiting;
    return claim == null ? List.of() : claim.lock.blockersOf(claim);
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
