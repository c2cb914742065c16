package dev.belfry.engine.lock;

/** How long a lock wait may last. */
public interface LockWaitLimit {
  /**
   * How much longer a wait that has lasted {@code waitedNanos} may sleep. Throws if the wait must
   * end, as on a cancel or a time-out. Called under the lock table's mutex.
   */
  long remainingNanos(long waitedNanos, String target);
}
