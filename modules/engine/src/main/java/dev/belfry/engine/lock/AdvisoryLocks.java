package dev.belfry.engine.lock;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.BelfryException;
import dev.belfry.api.LockWait;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One session's advisory locks. Each is counted, and the lock table has the strongest hold on each
 * key. Only the session's thread takes one, but the thread that ends its commit or closes it may
 * let go.
 */
public final class AdvisoryLocks {
  private static final int BYTES_PER_HOLD = 384;

  private final LockTable table;
  private final LockOwner owner;
  private final long databaseId;
  private final Reservation memory;
  private final Multiset<AdvisoryLock> all = HashMultiset.create();
  private final Multiset<AdvisoryLock> ofSession = HashMultiset.create();

  /** Oldest first. */
  private final List<AdvisoryLock> ofTransaction = new ArrayList<>();

  private boolean closed;

  public AdvisoryLocks(LockTable table, LockOwner owner, long databaseId, Reservation memory) {
    this.table = table;
    this.owner = owner;
    this.databaseId = databaseId;
    this.memory = memory;
  }

  /** False if another session has it and {@code wait} says to skip it. */
  public boolean lock(AdvisoryLock lock, boolean forSession, LockWait wait, LockWaitLimit limit) {
    reserveOneMore();
    LockMode mode = lock.isShared() ? LockMode.SHARED : LockMode.EXCLUSIVE;
    String target = "advisory lock " + lock.key();
    if (wait == LockWait.WAIT) {
      table.acquire(owner, keyOf(lock), mode, limit, () -> target);
    } else if (!table.tryAcquire(owner, keyOf(lock), mode)) {
      if (wait == LockWait.NOWAIT) {
        throw new BelfryException(SqlState.LOCK_NOT_AVAILABLE, "another session has " + target);
      }
      return false;
    }
    count(lock, forSession);
    return true;
  }

  /** Ends one hold of the session's. False if there is none. */
  public synchronized boolean unlock(AdvisoryLock lock) {
    boolean isHeld = ofSession.remove(lock);
    if (isHeld) {
      release(lock);
    }
    return isHeld;
  }

  public synchronized void unlockAll() {
    List.copyOf(ofSession).forEach(this::unlock);
  }

  /** A mark for {@link #releaseTo}. 0 is the transaction's start. */
  public synchronized int mark() {
    return ofTransaction.size();
  }

  public synchronized void releaseTo(int mark) {
    while (ofTransaction.size() > mark) {
      release(ofTransaction.remove(ofTransaction.size() - 1));
    }
  }

  public synchronized void close() {
    closed = true;
    releaseTo(0);
    unlockAll();
  }

  public synchronized List<AdvisoryLock> held() {
    return List.copyOf(all.elementSet());
  }

  private synchronized void reserveOneMore() {
    memory.resize(
        (all.elementSet().size() + 1L) * BYTES_PER_HOLD + (long) Long.BYTES * ofTransaction.size());
  }

  private synchronized void count(AdvisoryLock lock, boolean forSession) {
    all.add(lock);
    (forSession ? ofSession : ofTransaction).add(lock);
    if (closed) {
      close();
    }
  }

  private void release(AdvisoryLock lock) {
    if (all.remove(lock, 1) == 1) {
      table.weaken(owner, keyOf(lock), strongestOn(lock));
    }
    if (all.isEmpty()) {
      memory.close();
    }
  }

  private @Nullable LockMode strongestOn(AdvisoryLock lock) {
    if (all.contains(new AdvisoryLock(lock.key(), lock.isPair(), false))) {
      return LockMode.EXCLUSIVE;
    }
    return all.contains(new AdvisoryLock(lock.key(), lock.isPair(), true)) ? LockMode.SHARED : null;
  }

  /** The zero keeps it apart from tables, and the letter from the database's other locks. */
  private LockKey keyOf(AdvisoryLock lock) {
    return LockKey.ofName(
        databaseId,
        ByteBuffer.allocate(2 + Long.BYTES)
            .put((byte) 0)
            .put((byte) (lock.isPair() ? 'P' : 'A'))
            .putLong(lock.key())
            .array());
  }
}
