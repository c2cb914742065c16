package dev.belfry.api;

/**
 * A lock on a number, whose meaning is the application's. Each database has its own. Waits for it
 * take part in deadlock detection, and a session never waits for itself. Immutable.
 *
 * @param isPair whether the key is two halves, which SQL keeps apart from whole keys
 * @param isShared whether others may hold it so too
 */
public record AdvisoryLock(long key, boolean isPair, boolean isShared) {
  /** One that only one session holds at a time. */
  public static AdvisoryLock exclusive(long key) {
    return new AdvisoryLock(key, false, false);
  }

  /** One that keeps out only the exclusive lock on its key. */
  public static AdvisoryLock shared(long key) {
    return new AdvisoryLock(key, false, true);
  }
}
