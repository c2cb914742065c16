package dev.belfry.engine.lock;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The holders of one key and its first-come queue. Guarded by the lock table's mutex. Several
 * owners hold it only if all share it, so any one of them stands for the rest, and neither granting
 * nor releasing looks at more than two.
 */
final class Lock {
  final LockKey key;

  /** The strongest claim of the one holder, which is all that most locks ever need. */
  private @Nullable LockRequest sole;

  /** Takes the place of {@link #sole} once a second owner has come. */
  private @Nullable Map<LockOwner, LockRequest> several;

  private @Nullable Deque<LockRequest> queue;

  Lock(LockKey key) {
    this.key = key;
  }

  /** Each holder's strongest claim. */
  Collection<LockRequest> holders() {
    return several != null ? several.values() : sole == null ? List.of() : List.of(sole);
  }

  @Nullable
  LockRequest heldBy(LockOwner owner) {
    return several != null ? several.get(owner) : sole != null && sole.owner == owner ? sole : null;
  }

  boolean holdersAdmit(LockRequest claim) {
    if (several == null) {
      return sole == null || !claim.isBlockedBy(sole);
    }
    for (LockRequest holder : several.values()) {
      if (holder.owner != claim.owner) {
        return !claim.isBlockedBy(holder);
      }
    }
    return true;
  }

  /** Whether a new claim can be granted now. */
  boolean admits(LockRequest claim) {
    return holdersAdmit(claim) && (firstWaiter() == null || goesFirst(claim));
  }

  void grant(LockRequest claim) {
    if (claim.mode == null) {
      return;
    }
    claim.weaker = heldBy(claim.owner);
    if (several == null && sole != null && claim.weaker == null) {
      several = new LinkedHashMap<>(Map.of(sole.owner, sole));
    }
    setHold(claim.owner, claim);
    claim.owner.add(claim);
  }

  void enqueue(LockRequest claim) {
    if (queue == null) {
      queue = new ArrayDeque<>(2);
    }
    if (goesFirst(claim)) {
      queue.addFirst(claim);
    } else {
      queue.addLast(claim);
    }
    claim.owner.waiting = claim;
  }

  /** Grants a queued claim ahead of its turn. */
  void promote(LockRequest claim) {
    grant(claim);
    withdraw(claim);
    claim.wake();
  }

  void withdraw(LockRequest claim) {
    if (queue != null) {
      queue.remove(claim);
    }
    claim.owner.waiting = null;
    grantFromQueue();
  }

  /** Ends its owner's strongest claim. */
  void release(LockRequest claim) {
    setHold(claim.owner, claim.weaker);
    grantFromQueue();
  }

  boolean isUnused() {
    return (several == null ? sole == null : several.isEmpty()) && firstWaiter() == null;
  }

  @Nullable
  LockRequest firstWaiter() {
    return queue == null ? null : queue.peekFirst();
  }

  /** An observer holds nobody up, and an upgrade must not queue behind those that it blocks. */
  private boolean goesFirst(LockRequest claim) {
    return claim.mode == null || heldBy(claim.owner) != null;
  }

  private void setHold(LockOwner owner, @Nullable LockRequest claim) {
    if (several == null) {
      sole = claim;
    } else {
      sole = null;
      several.compute(owner, (same, old) -> claim);
    }
  }

  private void grantFromQueue() {
    while (queue != null && !queue.isEmpty() && holdersAdmit(queue.getFirst())) {
      LockRequest next = queue.removeFirst();
      next.owner.waiting = null;
      grant(next);
      next.wake();
    }
  }
}
