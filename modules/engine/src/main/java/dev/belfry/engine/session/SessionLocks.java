package dev.belfry.engine.session;

import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.LockWait;
import dev.belfry.engine.lock.AdvisoryLocks;
import dev.belfry.engine.lock.LockOwner;
import dev.belfry.engine.lock.LockTable;
import org.jspecify.annotations.Nullable;

/** A session's own place in the lock table, and the advisory locks that it holds there. */
final class SessionLocks {
  final LockOwner owner;

  private final EngineSession session;
  private final LockTable table;
  private volatile @Nullable AdvisoryLocks advisory;

  SessionLocks(EngineSession session) {
    this.session = session;
    this.table = session.sessions.resources.locks;
    this.owner = new LockOwner(session.id());
  }

  boolean lock(AdvisoryLock lock, boolean forSession, LockWait wait) {
    AdvisoryLocks locks = advisory;
    if (locks == null) {
      locks =
          new AdvisoryLocks(table, owner, session.databaseId(), session.reserve("advisory locks"));
      advisory = locks;
    }
    session.checkOpen(); // either this sees the close, or the close sees the locks
    return locks.lock(lock, forSession, wait, session);
  }

  /** Null until it has taken one. */
  @Nullable
  AdvisoryLocks advisory() {
    return advisory;
  }
}
