package dev.belfry.engine.lock;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One transaction or one session, as the lock table knows it. Its fields change under the table's
 * mutex. A session holds only advisory locks, but does all the waiting of its transactions.
 */
public final class LockOwner {
  final int sessionId;

  /** Itself, if it is a session. */
  final LockOwner session;

  /** Oldest first. */
  final List<LockRequest> granted = new ArrayList<>();

  @Nullable
  LockRequest waiting;

  /** See {@link LockTable#replaceGate}. It is not among those granted. */
  @Nullable
  LockRequest gate;

  private long nextOrdinal;

  public LockOwner(int sessionId) {
    this.sessionId = sessionId;
    this.session = this;
  }

  /** A transaction of a session. */
  public LockOwner(LockOwner session) {
    this.sessionId = session.sessionId;
    this.session = session;
  }

  /** The number of locks that the table holds for it. */
  public int held() {
    return granted.size();
  }

  /** A mark for {@link LockTable#releaseTo}. It never goes down, and 0 is before any lock. */
  public long mark() {
    return nextOrdinal;
  }

  /** The ordinal for a lock that the table does not hold. */
  public long skipOrdinal() {
    return nextOrdinal++;
  }

  void add(LockRequest claim) {
    claim.ordinal = nextOrdinal++;
    granted.add(claim);
  }

  boolean holdsAnySince(long mark) {
    return !granted.isEmpty() && granted.get(granted.size() - 1).ordinal >= mark;
  }
}
