package dev.belfry.api;

/** What to do about a row that another transaction has locked. Immutable. */
public enum LockWait {
  /** Wait for it, up to the session's time-outs. */
  WAIT,
  /** Fail with {@link SqlState#LOCK_NOT_AVAILABLE}. */
  NOWAIT,
  /** Pass the row over. */
  SKIP_LOCKED
}
