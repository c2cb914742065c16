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
import java.util.function.Predicate;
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
 * <p>A spilled key's value is a list of its holds, each a mode (1) and the
 * {@linkplain LockOwner#mark ordinal} (8) at which that was granted. Ordinals are never used again,
 * so a rollback need only note the range that it ends.
 */
@SuppressWarnings("EnumOrdinal") // Read back only by this process.
final class SpilledLocks {
  private static final List<LockMode> MODES = List.of(LockMode.values());
  private static final int HOLD_BYTES = 1 + Long.BYTES;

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

  /** Whether it holds a key in such a mode. For its own thread. */
  boolean holds(long treeId, byte[] key, Predicate<LockMode> wanted) {
    for (Load load : loads) {
      if (load.treeId == treeId && load.run.has(key)) {
        return true;
      }
    }
    for (ByteBuffer holds = holdsOn(treeId, key); holds.hasRemaining(); ) {
      LockMode mode = MODES.get(holds.get());
      if (!released.contains(holds.getLong()) && wanted.test(mode)) {
        return true;
      }
    }
    return false;
  }

  /** What another transaction waits for, if this holds a key in such a mode; else null. */
  @Nullable
  LockKey gateTo(long treeId, byte[] key, Predicate<LockMode> blocks) {
    access.readLock().lock();
    try {
      return !doomed.getAsBoolean() && holds(treeId, key, blocks) ? gate : null;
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

  /** A new entry hides the key's older one, so it carries on those holds that still count. */
  private void addEntry(LockTable.Held lock, List<Change> entries) {
    int last = entries.size() - 1;
    ByteBuffer older = last >= 0 && Arrays.equals(entries.get(last).key(), lock.key())
        ? ByteBuffer.wrap(requireNonNull(entries.remove(last).value()))
        : holdsOn(lock.treeId(), lock.key());
    ByteBuffer holds = ByteBuffer.allocate(older.remaining() + HOLD_BYTES);
    while (older.hasRemaining()) {
      byte mode = older.get();
      long ordinal = older.getLong();
      if (!released.contains(ordinal)) {
        holds.put(mode).putLong(ordinal);
      }
    }
    holds.put((byte) lock.mode().ordinal()).putLong(lock.ordinal());
    entries.add(new Change(lock.key(), Arrays.copyOf(holds.array(), holds.position())));
  }

  private ByteBuffer holdsOn(long treeId, byte[] key) {
    Change entry = Run.find(runsOf(treeId), key, Layer.NO_STAMP);
    return ByteBuffer.wrap(entry == null ? new byte[0] : requireNonNull(entry.value()));
  }

  private List<Run> runsOf(long treeId) {
    return runs.getOrDefault(treeId, List.of());
  }

  private Stream<Run> allOf(long treeId) {
    return Stream.concat(
        runsOf(treeId).stream(),
        loads.stream().filter(load -> load.treeId == treeId).map(Load::run));
  }
}
