package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.LockWait;
import dev.belfry.api.SqlState;
import dev.belfry.engine.lock.LockKey;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.lock.LockOwner;
import dev.belfry.engine.lock.LockTable;
import dev.belfry.spi.codec.EntryLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one transaction's locks, and words their failures. */
final class Locker {
  private final LockTable table;
  private final Caller caller;
  private final LockOwner owner;

  /** Spares a run of writes to one table the look-up of its lock. */
  private @Nullable String lastLockedName;

  Locker(LockTable table, Caller caller) {
    this.table = table;
    this.caller = caller;
    this.owner = new LockOwner(caller.id());
  }

  void lockName(String name, LockMode mode) {
    if (mode == LockMode.EXCLUSIVE || !name.equals(lastLockedName)) {
      LockKey key = LockKey.ofName(caller.databaseId(), name);
      table.acquire(owner, key, mode, caller, () -> "a lock on \"" + name + "\"");
      lastLockedName = name;
    }
  }

  /** Locks a key, present or not. False if another holds it and {@code wait} says to skip it. */
  boolean lockKey(long treeId, EntryLayout layout, byte[] key, LockMode mode, LockWait wait) {
    LockKey lockKey = LockKey.ofEntry(treeId, key);
    if (wait == LockWait.WAIT) {
      table.acquire(owner, lockKey, mode, caller, () -> describe(layout, key));
      return true;
    }
    boolean locked = table.tryAcquire(owner, lockKey, mode);
    if (!locked && wait == LockWait.NOWAIT) {
      throw new BelfryException(
          SqlState.LOCK_NOT_AVAILABLE, describe(layout, key) + " is locked by another transaction");
    }
    return locked;
  }

  /** Waits for whoever is changing a key, but not for one who has only locked it. */
  void awaitChange(long treeId, EntryLayout layout, byte[] key) {
    table.awaitChange(owner, LockKey.ofEntry(treeId, key), caller, () -> describe(layout, key));
  }

  /** Taken exclusively by whoever defines a channel, and by nobody else. */
  void lockChannel(String name) {
    // The zero keeps it apart from tables, and the letter from a database's stored positions.
    LockKey key = LockKey.ofName(caller.databaseId(), "\0C" + name);
    table.acquire(
        owner, key, LockMode.EXCLUSIVE, caller, () -> "a lock on channel \"" + name + "\"");
  }

  void lockBookmark(long treeId, byte[] key, Bookmark bookmark) {
    table.acquire(
        owner, LockKey.ofEntry(treeId, key), LockMode.EXCLUSIVE, caller, bookmark::toString);
  }

  int held() {
    return owner.held();
  }

  long mark() {
    return owner.mark();
  }

  void releaseTo(long mark) {
    lastLockedName = null;
    table.releaseTo(owner, mark);
  }

  /** Any thread may call this. */
  void wake() {
    table.wake(owner);
  }

  /** Any thread may call this. */
  List<Integer> blockingSessions() {
    return table.blockingSessions(owner);
  }

  static String describe(EntryLayout layout, byte[] key) {
    return "key %s of table \"%s\""
        .formatted(layout.describeKey(key), layout.table().name());
  }
}
