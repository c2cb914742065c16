package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.LockWait;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.LookupNames;
import dev.belfry.engine.lock.LockKey;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.lock.LockOwner;
import dev.belfry.engine.lock.LockTable;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.storage.commit.BulkTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one transaction's locks, and words their failures.
 *
 * <p>A row or key may be held in the lock table or among somebody's {@link SpilledLocks}. A lock
 * that spills is entered there before the table lets go of it, and a request looks there after the
 * table has granted it, so no two transactions can both believe that they have a key.
 */
final class Locker {
  private final LockTable table;
  private final List<SpilledLocks> everybodysSpilled;
  private final Caller caller;
  private final BooleanSupplier doomed;
  private final LockOwner owner;
  private @Nullable SpilledLocks spilled;

  /** Spares a run of writes to one table the look-up of its lock. */
  private @Nullable String lastLockedName;

  Locker(TransactionResources resources, Caller caller, BooleanSupplier doomed) {
    this.table = resources.locks;
    this.everybodysSpilled = resources.spilledLocks;
    this.caller = caller;
    this.doomed = doomed;
    this.owner = new LockOwner(caller.lockOwner());
  }

  void lockName(String name, LockMode mode) {
    if (mode == LockMode.EXCLUSIVE || !name.equals(lastLockedName)) {
      LockKey key = LockKey.ofName(caller.databaseId(), name);
      table.acquire(
          owner, key, mode, caller, () -> "a lock on \"" + LookupNames.shown(name) + "\"");
      lastLockedName = name;
    }
  }

  /** The same in any mode, perhaps without waiting. */
  void lockName(String name, LockMode mode, LockWait wait) {
    LockKey key = LockKey.ofName(caller.databaseId(), name);
    Supplier<String> target = () -> "table \"" + name + "\"";
    if (wait == LockWait.WAIT) {
      table.acquire(owner, key, mode, caller, target);
    } else if (!table.tryAcquire(owner, key, mode)) {
      refuse(LockWait.NOWAIT, target);
    }
  }

  /** Whether it is certain to hold a name. */
  boolean holdsName(String name) {
    return name.equals(lastLockedName);
  }

  /** Takes a name exclusively if that needs no wait. */
  boolean tryLockName(String name) {
    return table.tryAcquire(owner, LockKey.ofName(caller.databaseId(), name), LockMode.EXCLUSIVE);
  }

  /** Locks a key, present or not. False if another holds it and {@code wait} says to skip it. */
  boolean lockKey(long treeId, EntryLayout layout, byte[] key, LockMode mode, LockWait wait) {
    if (spilled != null && spilled.holds(treeId, key, held -> held.covers(mode))) {
      return true;
    }
    LockKey lockKey = LockKey.ofEntry(treeId, key);
    Supplier<String> target = () -> describe(layout, key);
    while (true) {
      long mark = owner.mark();
      if (wait == LockWait.WAIT) {
        table.acquire(owner, lockKey, mode, caller, target);
      } else if (!table.tryAcquire(owner, lockKey, mode)) {
        return refuse(wait, target);
      }
      LockKey gate = owner.mark() == mark ? null : gateTo(treeId, key, mode::conflictsWith);
      if (gate == null) {
        return true;
      }
      table.releaseTo(owner, mark);
      if (wait != LockWait.WAIT) {
        return refuse(wait, target);
      }
      table.awaitChange(owner, gate, caller, target);
    }
  }

  /** Waits for whoever is changing a key, but not for one who has only locked it. */
  void awaitChange(long treeId, EntryLayout layout, byte[] key) {
    Supplier<String> target = () -> describe(layout, key);
    LockKey awaited = LockKey.ofEntry(treeId, key);
    for (; awaited != null; awaited = gateTo(treeId, key, LockMode::changes)) {
      table.awaitChange(owner, awaited, caller, target);
    }
  }

  /** Locks all the keys of a load's runs, unless another transaction may hold one of them. */
  boolean tryLockAll(Map<StagedTree, Run> runs) {
    Map<Long, Run> byTree = new HashMap<>();
    runs.forEach((tree, run) -> byTree.put(tree.id(), run));
    long mark = owner.mark();
    SpilledLocks own = ownSpilled();
    own.addLoad(byTree);
    boolean contended = table.entriesOfOthers(owner, byTree.keySet()).stream()
            .anyMatch(other -> requireNonNull(byTree.get(other.objectId())).has(other.bytes()))
        || everybodysSpilled.stream().anyMatch(other -> other != own && other.mayOverlap(byTree));
    if (contended) {
      releaseTo(mark);
    }
    return !contended;
  }

  /** Taken exclusively by whoever defines a channel, and by nobody else. */
  void lockChannel(String name) {
    // The zero keeps it apart from tables, and the letter from a database's stored positions.
    LockKey key = LockKey.ofName(caller.databaseId(), "\0C" + name);
    table.acquire(
        owner, key, LockMode.EXCLUSIVE, caller, () -> "a lock on channel \"" + name + "\"");
  }

  /** Takes one of the locks that guard the catalog's objects and their names. */
  void lockObject(String name, LockMode mode, String description) {
    LockKey key = LockKey.ofName(caller.databaseId(), "\0O" + name);
    table.acquire(owner, key, mode, caller, () -> "a lock on " + description);
  }

  void lockBookmark(long treeId, byte[] key, Bookmark bookmark) {
    table.acquire(
        owner, LockKey.ofName(treeId, key), LockMode.EXCLUSIVE, caller, bookmark::toString);
  }

  /** Moves the locks on rows and keys out of the heap. */
  void spill(RunWriter writer) {
    List<LockTable.Held> held = table.entryLocksOf(owner);
    if (!held.isEmpty()) {
      ownSpilled().takeOver(held, writer);
      table.releaseEntryLocks(owner);
    }
  }

  /** Visits the trees that its spilled locks lie in. */
  void forEachTree(Consumer<BulkTree> visitor) {
    if (spilled != null) {
      spilled.forEachTree(visitor);
    }
  }

  /** The number of locks that take heap. */
  int held() {
    return owner.held();
  }

  long mark() {
    return owner.mark();
  }

  void releaseTo(long mark) {
    lastLockedName = null;
    if (spilled != null) {
      spilled.releaseTo(mark);
      if (mark == 0) {
        everybodysSpilled.remove(spilled);
        spilled = null;
      }
    }
    table.releaseTo(owner, mark);
  }

  static String describe(EntryLayout layout, byte[] key) {
    return "key %s of table \"%s\""
        .formatted(layout.describeKey(key), layout.table().name());
  }

  private SpilledLocks ownSpilled() {
    if (spilled == null) {
      spilled = new SpilledLocks(table, owner, doomed);
      everybodysSpilled.add(spilled);
    }
    return spilled;
  }

  /** What to wait for if another transaction has spilled such a lock on a key; else null. */
  private @Nullable LockKey gateTo(long treeId, byte[] key, Predicate<LockMode> blocks) {
    if (everybodysSpilled.isEmpty()) {
      return null;
    }
    for (SpilledLocks other : everybodysSpilled) {
      LockKey gate = other == spilled ? null : other.gateTo(treeId, key, blocks);
      if (gate != null) {
        return gate;
      }
    }
    return null;
  }

  private static boolean refuse(LockWait wait, Supplier<String> target) {
    if (wait == LockWait.NOWAIT) {
      throw new BelfryException(
          SqlState.LOCK_NOT_AVAILABLE, target.get() + " is locked by another transaction");
    }
    return false;
  }
}
