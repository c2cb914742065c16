package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Isolation;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.catalog.CatalogChange.DropChannel;
import dev.belfry.engine.catalog.CatalogChange.DropTable;
import dev.belfry.engine.catalog.CatalogChange.PutChannel;
import dev.belfry.engine.catalog.CatalogChange.PutTable;
import dev.belfry.engine.catalog.CatalogChanges;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.Sequence;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.retain.NotifyParticipant;
import dev.belfry.notify.PreparedNotify;
import dev.belfry.notify.StagedNotify;
import dev.belfry.slots.Lease;
import dev.belfry.slots.Slot;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.commit.Participant;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.sort.Sorter;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction holds: its snapshot, its locks and what it has staged. For one thread at a
 * time, except where a method says otherwise.
 */
public final class Workspace {
  /** A lock, its key, its claim and its place in the lock table. */
  private static final int BYTES_PER_LOCK = 256;

  final TransactionResources resources;
  final Caller caller;
  final Locker locker;

  private final Lease<Storage> lease;
  private final Isolation isolation;
  private final boolean mayWrite;
  private final Supplier<StagedNotify> notifications;
  private final TransactionMemory.Share memory;
  private final List<BulkTree> ownedTrees = new ArrayList<>(0);

  /** Not undone by a rollback to a savepoint; logging too high a value is harmless. */
  private final List<Sequence> drawnFrom = new ArrayList<>(0);

  private StagedChanges pending = StagedChanges.NOTHING;
  private long changeCount;
  private long committedAs;
  private long readingSince;
  private KeyHistory.@Nullable Watch keyHistory;
  private @Nullable Version snapshot;
  private @Nullable MergedChannels mergedChannels;

  private record MergedChannels(
      Channels committed, Map<String, Optional<ChannelEntry>> own, Channels all) {}

  /** A state to go back to. */
  public static final class Mark {
    private final StagedChanges pending;
    private final long locks;
    private final int ownedTrees;

    private Mark(StagedChanges pending, long locks, int ownedTrees) {
      this.pending = pending;
      this.locks = locks;
      this.ownedTrees = ownedTrees;
    }
  }

  /** Before anything was done. */
  public static final Mark START = new Mark(StagedChanges.NOTHING, 0, 0);

  public Workspace(
      TransactionResources resources,
      Caller caller,
      Isolation isolation,
      boolean mayWrite,
      Supplier<StagedNotify> notifications) {
    this.mayWrite = mayWrite;
    this.notifications = notifications;
    this.resources = resources;
    this.caller = caller;
    this.isolation = isolation;
    this.locker = new Locker(resources.locks, caller);
    this.memory = resources.budget.new Share(caller.reserve("the transaction"));
    this.lease = resources.storage.get();
    if (mayWrite && isolation == Isolation.READ_COMMITTED) {
      keyHistory = resources.keyHistory.watch(lease.instance()::commitNumber);
    }
  }

  /** The one storage that this transaction ever sees. Fails if its plugin has left. */
  Storage storage() {
    checkStorage();
    return lease.instance();
  }

  /** Fails, retryably, if the index plugin has left and has not waited for this transaction. */
  public void checkStorage() {
    if (lease.isRevoked()) {
      throw Slot.revoked("index");
    }
  }

  // Reading

  /** What a read sees, under this transaction's isolation. */
  View view() {
    Version fixed = snapshot();
    if (fixed == null) {
      return newest();
    }
    fixed.retain();
    return mayWrite
        ? new SnapshotView(fixed, Catalog.of(lease.instance()), caller.databaseId(), pending)
        : new View(fixed, caller.databaseId(), pending);
  }

  /** Whether every view is the same. */
  boolean isUnchanging() {
    return snapshot() != null && !mayWrite;
  }

  /** Whether reads of a table may see other rows than writes do. */
  boolean isBehind(TableEntry table) {
    try (View view = view()) {
      return view instanceof SnapshotView seen && seen.isBehind(table);
    }
  }

  /** The commits since this transaction began; null if it follows no rows. */
  KeyHistory.@Nullable Watch keyHistory() {
    return keyHistory;
  }

  /** The version of the last read, or of the oldest cursor that was open at that time. */
  long readingSince() {
    return readingSince;
  }

  void readFrom(long commitNumber) {
    readingSince = commitNumber;
  }

  /** What a writer sees once it has its lock. */
  View newest() {
    return new View(storage().acquire(), caller.databaseId(), pending);
  }

  /** The one version that REPEATABLE READ reads, taken at first use; null for READ COMMITTED. */
  @Nullable
  Version snapshot() {
    checkStorage();
    if (snapshot == null && isolation == Isolation.REPEATABLE_READ) {
      snapshot = storage().acquire();
    }
    return snapshot;
  }

  /** Takes the snapshot of REPEATABLE READ now, without I/O or waiting. */
  public void fixSnapshot() {
    var unused = snapshot();
  }

  /** The newest channels, with this transaction's own. Cheap enough to ask for each row. */
  @SuppressWarnings("ReferenceEquality") // Both are immutable, and replaced when they change.
  public Channels channels() {
    Channels committed = Catalog.of(storage()).database(caller.databaseId()).channels();
    if (pending.channels().isEmpty()) {
      return committed;
    }
    MergedChannels merged = mergedChannels;
    if (merged == null || merged.committed() != committed || merged.own() != pending.channels()) {
      merged =
          new MergedChannels(committed, pending.channels(), committed.with(pending.channels()));
      mergedChannels = merged;
    }
    return merged.all();
  }

  // Writing

  /**
   * What publishes the changes to a table that this transaction has locked; null without a feed.
   */
  @Nullable
  FeedWriter feedsOf(TableEntry table) {
    List<String> feeds = channels().feedsOf(table.name());
    return feeds.isEmpty() ? null : feedWriter(feeds);
  }

  FeedWriter feedWriter(List<String> feeds) {
    return new FeedWriter(notifications.get(), feeds);
  }

  /** Locks a table's name, and returns the definition that then holds. */
  TableEntry lockTable(String name, LockMode mode) {
    locker.lockName(name, mode);
    TableEntry table;
    try (View newest = newest()) {
      table = newest.table(name);
    }
    if (snapshot() != null) {
      adopt(table);
    }
    return table;
  }

  /** Makes the snapshot's rows readable under the definition that writes must follow. */
  private void adopt(TableEntry newest) {
    TableEntry seen;
    try (View view = view()) {
      seen = view.table(newest.name());
    }
    if (seen != newest) {
      if (!SnapshotView.continues(seen, newest)) {
        throw redefinedMeanwhile(newest.name());
      }
      new StandIns(this).buildRows(seen, newest, new RowEncoder(this));
    }
  }

  static BelfryException redefinedMeanwhile(String table) {
    return new BelfryException(
        SqlState.SERIALIZATION_FAILURE,
        "table \"%s\" was redefined by another transaction. Roll back, then retry."
            .formatted(table));
  }

  StagedChanges pending() {
    return pending;
  }

  /** Fails, changing nothing, if the transaction would grow too large. */
  void stage(StagedChanges next) {
    memory.resize(footprintOf(next));
    pending = next;
    changeCount++;
  }

  void stage(StagedTree tree, Change change) {
    stage(pending.with(tree, change));
  }

  /** The value that is staged for a key; null if none or a deletion is. */
  byte @Nullable [] staged(StagedTree tree, byte[] key) {
    Change change = pending.changesTo(tree).find(key);
    return change == null ? null : change.value();
  }

  /** Locks count towards the transaction's size. */
  void countLocks() {
    memory.resize(footprintOf(pending));
  }

  /** Goes up with each write, and with each rollback of anything. */
  long changeCount() {
    return changeCount;
  }

  Sorter newSorter() {
    return resources.newSorter();
  }

  private long footprintOf(StagedChanges staged) {
    return staged.bytes() + (long) locker.held() * BYTES_PER_LOCK;
  }

  /** Takes over a hold on {@code tree}. */
  void stage(long treeId, BulkTree tree) {
    ownedTrees.add(tree);
    stage(pending.with(treeId, tree));
  }

  /** Takes over a hold on {@code tree}. */
  void standIn(long treeId, BulkTree tree) {
    ownedTrees.add(tree);
    pending = pending.withStandIn(treeId, tree);
  }

  /** Returns the sequence, whose value the commit will log. */
  Sequence drawingFrom(Sequence sequence) {
    if (!drawnFrom.contains(sequence)) {
      drawnFrom.add(sequence);
    }
    return sequence;
  }

  Sequence objectIds() {
    return drawingFrom(Catalog.of(storage()).objectIds());
  }

  // Ending

  public Mark mark() {
    return new Mark(pending, locker.mark(), ownedTrees.size());
  }

  @SuppressWarnings("ReferenceEquality") // every write makes a new Pending
  public void rollbackTo(Mark mark) {
    int held = locker.held();
    locker.releaseTo(mark.locks);
    changeCount += pending != mark.pending || locker.held() < held ? 1 : 0;
    pending = mark.pending;
    memory.shrinkTo(footprintOf(pending));
    while (ownedTrees.size() > mark.ownedTrees) {
      ownedTrees.remove(ownedTrees.size() - 1).close();
    }
  }

  /** Whether there is anything to log. */
  public boolean hasChanges() {
    return !pending.isEmpty();
  }

  /** Hands what is staged to {@link Storage#commit}. The locks are kept until {@link #release}. */
  public CompletableFuture<Void> commit(
      Supplier<@Nullable PreparedNotify> notifications, Storage.Mode mode) {
    return storage()
        .commit(changes(), pending.bulkTrees(), () -> participantOf(notifications.get()), mode)
        .thenAccept(commitNumber -> committedAs = commitNumber);
  }

  private static @Nullable Participant participantOf(@Nullable PreparedNotify notifications) {
    return notifications == null ? null : new NotifyParticipant(notifications);
  }

  private Changes changes() {
    long databaseId = caller.databaseId();
    List<CatalogChange> catalog = new ArrayList<>(0);
    pending
        .tables()
        .forEach((name, table) -> catalog.add(
            table.isPresent()
                ? new PutTable(databaseId, table.get())
                : new DropTable(databaseId, name)));
    pending
        .channels()
        .forEach((name, channel) -> catalog.add(
            channel.isPresent()
                ? new PutChannel(databaseId, channel.get())
                : new DropChannel(databaseId, name)));
    List<SequenceValue> sequences = new ArrayList<>(drawnFrom.size());
    drawnFrom.forEach(drawn -> sequences.add(new SequenceValue(drawn.id(), drawn.last())));
    List<TreeChanges> trees = new ArrayList<>(pending.entries().size());
    pending.entries().forEach((tree, staged) -> {
      if (tree.isStored()) {
        List<Change> changes = new ArrayList<>(staged.size());
        staged.forEach(changes::add);
        trees.add(new TreeChanges(tree.id(), tree.kind() == StagedTree.Kind.ROWS, changes));
      }
    });
    return new Changes(catalog.isEmpty() ? null : new CatalogChanges(catalog), sequences, trees);
  }

  /** Gives everything back, after a commit or in place of one. */
  public void release() {
    try (lease) {
      try {
        recordDepartures();
      } finally {
        rollbackTo(START);
      }
      if (snapshot != null) {
        snapshot.close();
        snapshot = null;
      }
    }
  }

  private void recordDepartures() {
    if (keyHistory != null) {
      keyHistory.close();
    }
    if (committedAs > 0) {
      pending.entries().forEach((tree, keys) -> {
        if (tree.kind() == StagedTree.Kind.DEPARTURES) {
          resources.keyHistory.add(committedAs, tree.id(), keys);
        }
      });
    }
  }

  /** Makes a lock wait look at its session again. Any thread may call this. */
  public void wake() {
    locker.wake();
  }

  /** The sessions that this transaction is waiting for. Any thread may call this. */
  public List<Integer> blockingSessions() {
    return locker.blockingSessions();
  }
}
