package dev.belfry.engine.transaction;

import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.StagedEntries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a transaction's {@link StagedChanges} and the marks that it can go back to, and keeps both
 * within its share of memory by spilling. For one thread at a time.
 */
final class Stage {
  /** A lock, its key, its request and its place in the lock table. */
  private static final int BYTES_PER_LOCK = 256;

  private final Caller caller;
  private final Locker locker;
  private final Supplier<Storage> storage;
  private final TransactionMemory.Share memory;
  private final List<BulkTree> ownedTrees = new ArrayList<>(0);

  /** Oldest first. */
  private final List<Mark> marks = new ArrayList<>(2);

  private StagedChanges pending = StagedChanges.NOTHING;
  private long changeCount;
  private int spills;
  private @Nullable RunWriter writer;

  /** Why a rollback could not be finished, which leaves nothing fit to read or commit. */
  private @Nullable RuntimeException broken;

  Stage(Caller caller, Locker locker, Supplier<Storage> storage, TransactionMemory budget) {
    this.caller = caller;
    this.locker = locker;
    this.storage = storage;
    this.memory = budget.new Share(caller.reserve("the transaction"));
  }

  StagedChanges pending() {
    if (broken != null) {
      throw new BelfryException(
          SqlState.IO_ERROR,
          "the transaction could not read its savepoint back, and must be rolled back: "
              + broken.getMessage(),
          broken);
    }
    return pending;
  }

  /** Goes up with each write, and with each rollback of anything. */
  long changeCount() {
    return changeCount;
  }

  /** Fails, changing nothing, if there is no memory for it. */
  void set(StagedChanges next) {
    memory.resize(footprintOf(next));
    pending = next;
    changeCount++;
  }

  void add(StagedTree tree, Change change) {
    set(pending().with(tree, change));
  }

  /** Takes over a hold on a tree that is to be committed. */
  void add(long treeId, BulkTree tree) {
    ownedTrees.add(tree);
    set(pending().with(treeId, tree));
  }

  /** Takes over a hold on a tree that is only read. */
  void addStandIn(long treeId, BulkTree tree) {
    ownedTrees.add(tree);
    pending = pending().withStandIn(treeId, tree);
  }

  /** A run of a built tree, which is freed at the next spill or rollback unless it is in use. */
  Run adopt(BulkTree tree) {
    spills++;
    return writer().adopt(tree);
  }

  /** Lays a run over a tree's other entries, none of which may be recent. */
  void add(StagedTree tree, Run run) {
    List<Run> runs = writer().append(tree, pending().changesTo(tree).runs(), run);
    set(pending.with(tree, new Writes(StagedEntries.EMPTY, runs)));
  }

  /** The value that is staged for a key; null if none or a deletion is. */
  byte @Nullable [] get(StagedTree tree, byte[] key) {
    Change change = pending().changesTo(tree).find(key, tree.ownStamp());
    return change == null ? null : change.value();
  }

  // Memory

  /** Locks count towards the transaction's size. */
  void countLocks() {
    memory.resize(footprintOf(pending));
  }

  /** Makes room for the copies of a large row, or fails. No {@link View} may be in use. */
  void reserve(long bytes) {
    memory.overdraw(footprintOf(pending));
    if (!memory.tryAdd(bytes)) {
      spill();
      memory.add(bytes);
    }
  }

  /** No {@link View} may be in use, unless it is {@linkplain View#keep kept}. */
  void spillIfFull() {
    if (memory.isFull()) {
      spill();
    }
  }

  /** Moves entries, locks and marks to disk. A failure changes nothing that can be seen. */
  void spill() {
    spills++;
    RunWriter runs = writer();
    try {
      locker.spill(runs);
      MarkJournal.write(marks, runs);
      spillEntries(runs);
    } finally {
      freeUnusedRuns();
    }
    memory.spilled(footprintOf(pending));
  }

  /**
   * Leaves each tree's entries in one run. There is no going back afterwards, except to the start.
   */
  void mergeForCommit(Runnable checkStop) {
    marks.clear();
    RunWriter runs = writer();
    runs.stopWhen(checkStop);
    pending =
        pending().without(tree -> !tree.isStored() && tree.kind() != StagedTree.Kind.DEPARTURES);
    spillEntries(runs);
    pending.entries().forEach((tree, writes) -> {
      Run merged = runs.merge(tree, writes.runs(), !tree.isStored());
      pending = pending.with(tree, new Writes(StagedEntries.EMPTY, List.of(merged)));
      freeUnusedRuns();
    });
    memory.overdraw(footprintOf(pending));
  }

  private RunWriter writer() {
    if (writer == null) {
      writer = new RunWriter(storage, caller::reserve);
    }
    writer.stopWhen(caller.statement()::check);
    return writer;
  }

  private void spillEntries(RunWriter runs) {
    StagedChanges spilled = pending().withoutRecent();
    for (Map.Entry<StagedTree, Writes> entry : pending.entries().entrySet()) {
      Writes writes = entry.getValue();
      if (writes.recent().size() > 0) {
        List<Run> all =
            runs.append(entry.getKey(), writes.runs(), writes.recent().toList());
        spilled = spilled.with(entry.getKey(), new Writes(StagedEntries.EMPTY, all));
      }
    }
    pending = spilled;
  }

  private void freeUnusedRuns() {
    if (writer == null) {
      return;
    }
    Set<BulkTree> needed = Sets.newIdentityHashSet();
    Set<List<Run>> visited =
        Sets.newIdentityHashSet(); // most marks have the runs of the one before
    Consumer<Writes> need = writes -> {
      if (visited.add(writes.runs())) {
        writes.runs().forEach(run -> needed.add(run.tree()));
      }
    };
    pending.entries().values().forEach(need);
    for (Mark mark : marks) {
      mark.pending.entries().values().forEach(need);
      if (mark.journal != null) {
        needed.add(mark.journal);
      }
    }
    locker.forEachTree(needed::add);
    writer.keepOnly(needed);
  }

  private long footprintOf(StagedChanges staged) {
    return staged.bytes() + (long) locker.held() * BYTES_PER_LOCK;
  }

  // Going back

  Mark mark() {
    Mark mark = new Mark(pending, locker.mark(), ownedTrees.size(), spills);
    marks.add(mark);
    return mark;
  }

  void forget(Mark mark) {
    int place = marks.lastIndexOf(mark);
    if (place >= 0) {
      marks.remove(place);
    }
  }

  @SuppressWarnings("ReferenceEquality") // every write makes a new one
  void rollbackTo(Mark mark) {
    try {
      MarkJournal.read(mark);
    } catch (RuntimeException e) {
      broken = e;
      throw e;
    }
    int held = locker.held();
    locker.releaseTo(mark.locks);
    boolean spilledSince = spills != mark.spills;
    changeCount += spilledSince || pending != mark.pending || locker.held() < held ? 1 : 0;
    pending = mark.pending;
    memory.overdraw(footprintOf(pending));
    while (ownedTrees.size() > mark.ownedTrees) {
      ownedTrees.remove(ownedTrees.size() - 1).close();
    }
    if (spilledSince) {
      freeUnusedRuns();
    }
  }

  /** Gives everything back. */
  void clear() {
    marks.clear();
    rollbackTo(Mark.START);
    if (writer != null) {
      writer.close();
    }
  }
}
