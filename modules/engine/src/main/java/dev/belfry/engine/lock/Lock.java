package dev.belfry.engine.lock;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The holders of one key, and those who wait for it. Guarded by the lock table's mutex. Neither
 * granting nor releasing takes longer for a crowd of holders.
 */
final class Lock {
  final LockKey key;

  /** The strongest claim of the one holder, which is all that most locks ever need. */
  private @Nullable LockRequest sole;

  /** Takes the place of {@link #sole} once a second owner has come. */
  private @Nullable Several several;

  private @Nullable WaitQueue queue;

  Lock(LockKey key) {
    this.key = key;
  }

  /** Each holder's strongest claim. */
  Collection<LockRequest> holders() {
    return several != null ? several.claims.values() : sole == null ? List.of() : List.of(sole);
  }

  @Nullable
  LockRequest heldBy(LockOwner owner) {
    if (several != null) {
      return several.claims.get(owner);
    }
    return sole != null && sole.owner == owner ? sole : null;
  }

  boolean holdersAdmit(LockRequest claim) {
    return several != null ? several.admit(claim) : sole == null || !claim.isBlockedBy(sole);
  }

  /** Whether a new claim can be granted now. */
  boolean admits(LockRequest claim) {
    return holdersAdmit(claim) && (queue == null || goesFirst(claim) || queue.letsPass(claim));
  }

  void grant(LockRequest claim) {
    if (claim.mode == null) {
      return;
    }
    claim.weaker = heldBy(claim.owner);
    if (several == null && sole != null && claim.weaker == null) {
      several = new Several();
      several.set(sole.owner, sole);
      sole = null;
    }
    setHold(claim.owner, claim);
    claim.owner.add(claim);
  }

  void enqueue(LockRequest claim) {
    if (queue == null) {
      queue = new WaitQueue(this);
    }
    claim.overtakes |= goesFirst(claim);
    queue.add(claim);
  }

  /** Lets a queued claim wait for the holders alone, which may grant it at once. */
  void promote(LockRequest claim) {
    WaitQueue waiters = Objects.requireNonNull(queue);
    waiters.remove(claim);
    claim.overtakes = true;
    waiters.add(claim);
    waiters.serve();
  }

  void withdraw(LockRequest claim) {
    if (queue != null) {
      queue.remove(claim);
      queue.serve();
    }
  }

  /** Ends its owner's strongest claim. */
  void release(LockRequest claim) {
    setHold(claim.owner, claim.weaker);
    if (queue != null) {
      queue.serve();
    }
  }

  boolean isUnused() {
    return (several == null ? sole == null : several.claims.isEmpty()) && firstWaiter() == null;
  }

  @Nullable
  LockRequest firstWaiter() {
    return queue == null ? null : queue.first();
  }

  /** An observer holds nobody up, and an upgrade must not queue behind those that it blocks. */
  private boolean goesFirst(LockRequest claim) {
    return claim.mode == null || heldBy(claim.owner) != null;
  }

  private void setHold(LockOwner owner, @Nullable LockRequest claim) {
    if (several == null) {
      sole = claim;
    } else {
      several.set(owner, claim);
    }
  }

  private static final class Several {
    final Map<LockOwner, LockRequest> claims = new LinkedHashMap<>();
    private final Multiset<LockMode> modes = EnumMultiset.create(LockMode.class);

    void set(LockOwner owner, @Nullable LockRequest claim) {
      LockRequest before = claim == null ? claims.remove(owner) : claims.put(owner, claim);
      if (before != null) {
        modes.remove(before.mode);
      }
      if (claim != null) {
        modes.add(Objects.requireNonNull(claim.mode));
      }
    }

    boolean admit(LockRequest claim) {
      LockRequest own = claims.get(claim.owner);
      for (LockMode held : modes.elementSet()) {
        int others = modes.count(held) - (own != null && own.mode == held ? 1 : 0);
        if (others > 0 && claim.conflictsWith(held)) {
          return false;
        }
      }
      return true;
    }
  }
}
