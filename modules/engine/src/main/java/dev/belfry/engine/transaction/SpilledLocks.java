package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.belfry.engine.lock.LockKey;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.lock.LockOwner;
import dev.belfry.engine.lock.LockTable;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.Layer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The row and key locks that one transaction holds outside the lock table: those that it has
 * spilled, and the keys of its loads. Its own thread changes it, and any thread may ask it.
 *
 * <p>One lock in the table, the <i>gate</i>, stands for them all. Whoever finds its key here waits
 * for the gate, so deadlock detection sees that wait like any other. A rollback that frees some
 * keys opens the gate and puts up a new one.
 *
 * <p>A spilled key's value is the {@linkplain LockOwner#mark ordinals} at which it was locked for
 * update (8) and exclusively (8). Ordinals are never used again, so a rollback need only note the
 * range that it ends.
 */
final class SpilledLocks {
  private static final long NEVER = -1;
  private static final int LOCKED_AT = 0;
  private static final int CHANGED_AT = Long.BYTES;

  /** Keeps the trees from being freed under another thread's look-up. */
  private final ReadWriteLock access = new ReentrantReadWriteLock();

  private final LockTable table;
  private final LockOwner owner;
  private final BooleanSupplier doomed;
  private final Map<Long, List<Run>> runs = new HashMap<>();
  private final List<Load> loads = new ArrayList<>();
  private final RangeSet<Long> released = TreeRangeSet.create();

  /** No ordinal from here on is held. */
  private long end;

  private @Nullable LockKey gate;

  /** Holds exclusively every primary or unique key that an entry of the run starts with. */
  private record Load(long ordinal, long treeId, Run run) {}

  /** The locks of a transaction that is {@code doomed} have lost their store, and are ignored. */
  SpilledLocks(LockTable table, LockOwner owner, BooleanSupplier doomed) {
    this.table = table;
    this.owner = owner;
    this.doomed = doomed;
  }

  /** Takes over locks that are in key order, which the table may then release. */
  void takeOver(List<LockTable.Held> held, RunWriter writer) {
    Map<Long, List<Run>> grown = new HashMap<>();
    List<Change> entries = new ArrayList<>();
    for (int i = 0; i < held.size(); i++) {
      LockTable.Held lock = held.get(i);
      addEntry(lock, entries);
      if (i + 1 == held.size() || held.get(i + 1).treeId() != lock.treeId()) {
        StagedTree tree = StagedTree.of(StagedTree.Kind.LOCKS, lock.treeId());
        grown.put(lock.treeId(), writer.append(tree, runsOf(lock.treeId()), entries));
        entries.clear();
      }
    }
    add(() -> runs.putAll(grown));
  }

  /** Locks all of a load's keys at once, without regard to who else holds any. */
  void addLoad(Map<Long, Run> keysByTree) {
    long ordinal = owner.skipOrdinal();
    add(() -> keysByTree.forEach((treeId, run) -> loads.add(new Load(ordinal, treeId, run))));
  }

  void releaseTo(long mark) {
    if (mark >= end && mark > 0) {
      return;
    }
    access.writeLock().lock();
    try {
      released.add(Range.closedOpen(mark, owner.mark()));
      loads.removeIf(load -> load.ordinal >= mark);
      end = mark;
      if (mark == 0) {
        runs.clear();
      }
      gate = table.replaceGate(owner, mark > 0);
    } finally {
      access.writeLock().unlock();
    }
  }

  /** Whether it holds a key at least this strongly. For its own thread. */
  boolean holds(long treeId, byte[] key, LockMode mode) {
    for (Load load : loads) {
      if (load.treeId == treeId && load.run.has(key)) {
        return true;
      }
    }
    ByteBuffer ordinals = ordinalsOf(treeId, key);
    return ordinals != null
        && (isHeld(ordinals.getLong(CHANGED_AT))
            || (mode != LockMode.EXCLUSIVE && isHeld(ordinals.getLong(LOCKED_AT))));
  }

  /** What another transaction waits for, if this holds a key at least so strongly; else null. */
  @Nullable
  LockKey gateTo(long treeId, byte[] key, LockMode mode) {
    access.readLock().lock();
    try {
      return !doomed.getAsBoolean() && holds(treeId, key, mode) ? gate : null;
    } finally {
      access.readLock().unlock();
    }
  }

  /** Whether it may hold a key within the range of one of these runs. Any thread may ask. */
  boolean mayOverlap(Map<Long, Run> keysByTree) {
    access.readLock().lock();
    try {
      return !doomed.getAsBoolean()
          && keysByTree.entrySet().stream()
              .anyMatch(other -> allOf(other.getKey()).anyMatch(other.getValue()::mayOverlap));
    } finally {
      access.readLock().unlock();
    }
  }

  void forEachTree(Consumer<BulkTree> visitor) {
    runs.values().forEach(ofTree -> ofTree.forEach(run -> visitor.accept(run.tree())));
    loads.forEach(load -> visitor.accept(load.run.tree()));
  }

  private void add(Runnable change) {
    access.writeLock().lock();
    try {
      if (gate == null) {
        gate = table.replaceGate(owner, true);
      }
      change.run();
      end = owner.mark();
    } finally {
      access.writeLock().unlock();
    }
  }

  /** A new entry hides the key's older one, so it carries that one's ordinals on. */
  private void addEntry(LockTable.Held lock, List<Change> entries) {
    Change last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    ByteBuffer ordinals;
    if (last != null && Arrays.equals(last.key(), lock.key())) {
      ordinals = ByteBuffer.wrap(requireNonNull(last.value()));
    } else {
      ByteBuffer older = ordinalsOf(lock.treeId(), lock.key());
      byte[] value = new byte[2 * Long.BYTES];
      ordinals = ByteBuffer.wrap(value);
      ordinals.putLong(LOCKED_AT, older == null ? NEVER : older.getLong(LOCKED_AT));
      ordinals.putLong(CHANGED_AT, NEVER);
      entries.add(new Change(lock.key(), value));
    }
    ordinals.putLong(lock.mode() == LockMode.EXCLUSIVE ? CHANGED_AT : LOCKED_AT, lock.ordinal());
  }

  private @Nullable ByteBuffer ordinalsOf(long treeId, byte[] key) {
    Change entry = Run.find(runsOf(treeId), key, Layer.NO_STAMP);
    return entry == null ? null : ByteBuffer.wrap(requireNonNull(entry.value()));
  }

  private List<Run> runsOf(long treeId) {
    return runs.getOrDefault(treeId, List.of());
  }

  private Stream<Run> allOf(long treeId) {
    return Stream.concat(
        runsOf(treeId).stream(),
        loads.stream().filter(load -> load.treeId == treeId).map(Load::run));
  }

  private boolean isHeld(long ordinal) {
    return ordinal != NEVER && !released.contains(ordinal);
  }
}
