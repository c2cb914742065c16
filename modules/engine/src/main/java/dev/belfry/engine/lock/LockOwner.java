package dev.belfry.engine.lock;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One transaction, as the lock table knows it. Its fields change under the table's mutex. */
public final class LockOwner {
  final int sessionId;

  /** Oldest first, so that a savepoint is a length. */
  final List<Claim> granted = new ArrayList<>();

  @Nullable
  Claim waiting;

  public LockOwner(int sessionId) {
    this.sessionId = sessionId;
  }

  /** The number of locks held, which is also a mark for {@link LockTable#releaseTo}. */
  public int held() {
    return granted.size();
  }
}
