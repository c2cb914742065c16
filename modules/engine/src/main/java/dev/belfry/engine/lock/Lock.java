package dev.belfry.engine.lock;

import java.util.ArrayList;
import java.util.List;

/** The holders of one key and its first-come queue. Guarded by the lock table's mutex. */
final class Lock {
  final LockKey key;
  private final List<Claim> holders = new ArrayList<>(1);
  private final List<Claim> queue = new ArrayList<>(0);

  Lock(LockKey key) {
    this.key = key;
  }

  boolean isHeldBy(LockOwner owner, LockMode mode) {
    for (Claim holder : holders) {
      if (holder.owner == owner && (holder.mode == mode || holder.mode == LockMode.EXCLUSIVE)) {
        return true;
      }
    }
    return false;
  }

  boolean holdersAdmit(Claim claim) {
    for (Claim holder : holders) {
      if (holder.conflictsWith(claim)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a new claim can be granted now. An upgrade need not queue behind those it blocks. */
  boolean admits(Claim claim) {
    return holdersAdmit(claim) && (queue.isEmpty() || isUpgrade(claim));
  }

  void grant(Claim claim) {
    holders.add(claim);
    claim.owner.granted.add(claim);
  }

  void enqueue(Claim claim) {
    queue.add(isUpgrade(claim) ? 0 : queue.size(), claim);
    claim.owner.waiting = claim;
  }

  void withdraw(Claim claim) {
    queue.remove(claim);
    claim.owner.waiting = null;
    grantFromQueue();
  }

  void release(Claim claim) {
    holders.remove(claim);
    grantFromQueue();
  }

  boolean isUnused() {
    return holders.isEmpty() && queue.isEmpty();
  }

  /** The owners that a queued claim waits for: holders, and those ahead of it. */
  List<LockOwner> blockersOf(Claim claim) {
    List<LockOwner> blockers = new ArrayList<>();
    for (List<Claim> others : List.of(holders, queue.subList(0, queue.indexOf(claim)))) {
      for (Claim other : others) {
        if (other.conflictsWith(claim)) {
          blockers.add(other.owner);
        }
      }
    }
    return blockers;
  }

  private boolean isUpgrade(Claim claim) {
    return isHeldBy(claim.owner, LockMode.SHARED);
  }

  private void grantFromQueue() {
    while (!queue.isEmpty() && holdersAdmit(queue.get(0))) {
      Claim next = queue.remove(0);
      next.owner.waiting = null;
      grant(next);
      next.wake();
    }
  }
}
