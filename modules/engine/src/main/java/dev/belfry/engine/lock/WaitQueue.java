package dev.belfry.engine.lock;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Those who wait for one lock. Nobody passes an earlier claim that it conflicts with, so nobody
 * starves, unless it {@linkplain LockRequest#overtakes overtakes}. A key share is the only claim
 * that can be granted while one that it does not conflict with cannot.
 */
final class WaitQueue {
  private final Lock lock;
  private final Deque<LockRequest> overtaking = new ArrayDeque<>(0);
  private final Deque<LockRequest> inTurn = new ArrayDeque<>(2);

  /** Counted, so that a crowd of plain writers is never searched for them. */
  private int keyShares;

  private int keyChanges;

  WaitQueue(Lock lock) {
    this.lock = lock;
  }

  @Nullable
  LockRequest first() {
    return overtaking.isEmpty() ? inTurn.peekFirst() : overtaking.peekFirst();
  }

  /** Whether a new claim need not line up. */
  boolean letsPass(LockRequest claim) {
    return first() == null || (claim.mode == LockMode.KEY_SHARE && keyChanges == 0);
  }

  void add(LockRequest claim) {
    (claim.overtakes ? overtaking : inTurn).addLast(claim);
    count(claim, 1);
    claim.owner.session.waiting = claim;
  }

  void remove(LockRequest claim) {
    (claim.overtakes ? overtaking : inTurn).remove(claim);
    count(claim, -1);
    claim.owner.session.waiting = null;
  }

  /** Grants every claim whose wait is over. */
  void serve() {
    boolean keySharesPass = true;
    for (Iterator<LockRequest> claims = overtaking.iterator(); claims.hasNext(); ) {
      LockRequest claim = claims.next();
      if (lock.holdersAdmit(claim)) {
        grant(claim, claims);
      } else {
        keySharesPass &= !keepsOutKeyShares(claim);
      }
    }
    boolean allPass = overtaking.isEmpty();
    Iterator<LockRequest> claims = inTurn.iterator();
    while (claims.hasNext() && (allPass || (keySharesPass && keyShares > 0))) {
      LockRequest claim = claims.next();
      if ((allPass || claim.mode == LockMode.KEY_SHARE) && lock.holdersAdmit(claim)) {
        grant(claim, claims);
      } else {
        allPass = false;
        keySharesPass &= claim.mode != LockMode.KEY_SHARE && !keepsOutKeyShares(claim);
      }
    }
  }

  private void grant(LockRequest claim, Iterator<LockRequest> place) {
    place.remove();
    count(claim, -1);
    claim.owner.session.waiting = null;
    lock.grant(claim);
    claim.wake();
  }

  private void count(LockRequest claim, int change) {
    keyShares += claim.mode == LockMode.KEY_SHARE ? change : 0;
    keyChanges += keepsOutKeyShares(claim) ? change : 0;
  }

  private static boolean keepsOutKeyShares(LockRequest claim) {
    return claim.conflictsWith(LockMode.KEY_SHARE);
  }
}
