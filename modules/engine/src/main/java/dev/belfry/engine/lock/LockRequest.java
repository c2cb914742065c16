package dev.belfry.engine.lock;

import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** One owner's hold on a lock, or its place in that lock's queue. */
final class LockRequest {
  final LockOwner owner;
  final Lock lock;

  /** Null for an observer, which only waits until nobody is changing what the lock is on. */
  final @Nullable LockMode mode;

  /** Its place in the order in which its owner was granted locks. */
  long ordinal;

  /** The same owner's hold that this one has upgraded, and that remains when this is released. */
  @Nullable
  LockRequest weaker;

  /** Whether it waits only for the holders that it conflicts with, and not for its turn. */
  boolean overtakes;

  /** Set once the claim has to wait. */
  @Nullable
  Condition turn;

  LockRequest(LockOwner owner, Lock lock, @Nullable LockMode mode) {
    this.owner = owner;
    this.lock = lock;
    this.mode = mode;
  }

  boolean isBlockedBy(LockRequest holder) {
    return owner != holder.owner && holder.mode != null && conflictsWith(holder.mode);
  }

  boolean conflictsWith(LockMode held) {
    return mode == null ? held.changes() : mode.conflictsWith(held);
  }

  void wake() {
    if (turn != null) {
      turn.signal();
    }
  }
}
