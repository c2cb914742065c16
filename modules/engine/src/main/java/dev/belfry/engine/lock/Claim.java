package dev.belfry.engine.lock;

import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** One owner's hold on a lock, or its place in that lock's queue. */
final class Claim {
  final LockOwner owner;
  final Lock lock;
  final LockMode mode;

  /** Set once the claim has to wait. */
  @Nullable
  Condition turn;

  Claim(LockOwner owner, Lock lock, LockMode mode) {
    this.owner = owner;
    this.lock = lock;
    this.mode = mode;
  }

  boolean conflictsWith(Claim other) {
    return owner != other.owner && mode.conflictsWith(other.mode);
  }

  void wake() {
    if (turn != null) {
      turn.signal();
    }
  }
}
