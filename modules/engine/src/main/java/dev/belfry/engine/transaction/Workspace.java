package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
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
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.Sequence;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.retain.NotifyParticipant;
import dev.belfry.engine.track.HeldVersion;
import dev.belfry.notify.StagedNotify;
import dev.belfry.slots.Lease;
import dev.belfry.slots.Slot;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.commit.Delta;
import dev.belfry.storage.commit.Participant;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.sort.Sorter;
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
  final TransactionResources resources;
  final Caller caller;
  final Locker locker;
  final Stage stage;
  final OwnWrites ownWrites;

  private final Lease<Storage> lease;
  private final Isolation isolation;
  private final boolean mayWrite;
  private final Supplier<StagedNotify> notifications;

  /** Not undone by a rollback to a savepoint; logging too high a value is harmless. */
  private final List<Sequence> drawnFrom = new ArrayList<>(0);

  private @Nullable SequenceDraws draws;
  private @Nullable JoinedChanges joined;
  private long committedAs;
  private long readingSince;
  private KeyHistory.@Nullable Watch keyHistory;
  private @Nullable Version snapshot;

  /** Present from the snapshot of a serializable transaction on. */
  private SerialOrder.@Nullable Member serial;

  private @Nullable MergedChannels mergedChannels;

  private record MergedChannels(
      Channels committed, Map<String, Optional<ChannelEntry>> own, Channels all) {}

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
    this.lease = resources.storage.get();
    this.locker = new Locker(resources, caller, lease::isRevoked);
    this.stage = new Stage(caller, locker, this::storage, resources.budget);
    this.ownWrites = new OwnWrites(stage);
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
    StagedChanges pending = stage.pending();
    fixed.retain();
    return mayWrite
        ? new SnapshotView(fixed, Catalog.of(lease.instance()), caller.databaseId(), pending)
        : new View(fixed, caller.databaseId(), pending);
  }

  /** The committed definitions that it sees, if those are all; otherwise something new. */
  @SuppressWarnings("ReferenceEquality") // any change of a definition makes a new entry
  public Object definitionsVersion() {
    Version fixed = snapshot();
    DatabaseEntry newest = Catalog.of(storage()).database(caller.databaseId());
    DatabaseEntry seen = fixed == null ? newest : Catalog.of(fixed).database(caller.databaseId());
    return stage.pending().definesAnything() || (mayWrite && seen != newest) ? new Object() : seen;
  }

  /** Where to note what is read; null unless it is serializable. */
  @Nullable
  ReadSet reads() {
    return serial == null ? null : serial.reads;
  }

  void noteRead(TableEntry table, byte[] key) {
    if (serial != null) {
      serial.reads.addKey(table.treeId(), key);
    }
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
    StagedChanges pending = stage.pending();
    return new View(storage().acquire(), caller.databaseId(), pending);
  }

  /** The one version that REPEATABLE READ reads, taken at first use; null for READ COMMITTED. */
  @Nullable
  Version snapshot() {
    checkStorage();
    if (snapshot == null && isolation != Isolation.READ_COMMITTED) {
      if (isolation == Isolation.SERIALIZABLE && serial == null) {
        serial = resources.serialOrder.begin(new ReadSet(resources.scanner));
      }
      snapshot = storage().acquire();
    }
    return snapshot;
  }

  /** Takes the snapshot of REPEATABLE READ now, without I/O or waiting. */
  public void fixSnapshot() {
    var unused = snapshot();
  }

  /** Makes a version the snapshot, before the first read. */
  public void pinTo(HeldVersion held) {
    snapshot = held.acquireFor(caller.databaseId(), storage());
  }

  /** The newest channels, with this transaction's own. Cheap enough to ask for each row. */
  @SuppressWarnings("ReferenceEquality") // Both are immutable, and replaced when they change.
  public Channels channels() {
    Channels committed = Catalog.of(storage()).database(caller.databaseId()).channels();
    StagedChanges pending = stage.pending();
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
    List<String> feeds = channels().feedsOf(table.key());
    return feeds.isEmpty() ? null : feedWriter(feeds);
  }

  FeedWriter feedWriter(List<String> feeds) {
    return new FeedWriter(notifications.get(), feeds);
  }

  public void lock(String table, LockStrength strength, LockWait wait) {
    locker.lockName(table, LockMode.of(strength), wait);
    try (View newest = newest()) {
      var unused = newest.table(table);
    }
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
      seen = view.table(newest.key());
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

  Sorter newSorter() {
    return resources.newSorter(caller.reserve("a sort"));
  }

  BulkTree.Builder newTree() {
    return storage().newTree(caller.reserve("building a tree"));
  }

  /** Returns the sequence, whose value the commit will log. */
  Sequence drawingFrom(Sequence sequence) {
    if (!drawnFrom.contains(sequence)) {
      drawnFrom.add(sequence);
    }
    return sequence;
  }

  public SequenceDraws draws() {
    if (draws == null) {
      draws = new SequenceDraws(this);
    }
    return draws;
  }

  Sequence objectIds() {
    return drawingFrom(Catalog.of(storage()).objectIds());
  }

  // Ending

  /** Is kept, with all that it needs, until it is {@linkplain #forget forgotten}. */
  public Mark mark() {
    return stage.mark();
  }

  public void forget(Mark mark) {
    stage.forget(mark);
  }

  public void rollbackTo(Mark mark) {
    stage.rollbackTo(mark);
  }

  /** Call it between operations. A failure has no effect. */
  public void spillIfFull() {
    stage.spillIfFull();
  }

  /** Has the commit take another database's changes along. */
  public void join(JoinedChanges other) {
    if (joined != null || !other.suit(this)) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "a transaction is joined by only one, of another of its engine's databases");
    }
    joined = other;
  }

  /** Whether there is anything to log. */
  public boolean hasChanges() {
    return !stage.pending().isEmpty() || (draws != null && !draws.isEmpty()) || joined != null;
  }

  /** Fails if it is serializable, and its commit would have no place in a serial order. */
  public void checkSerializable() {
    if (serial != null && snapshot != null) {
      snapshot.retain();
      try (View before = new View(snapshot, caller.databaseId(), StagedChanges.NOTHING)) {
        resources.serialOrder.admit(serial, new WriteSet(stage.pending(), before));
      }
    }
  }

  /** Hands what is staged to {@link Storage#commit}. The locks are kept until {@link #release}. */
  public CompletableFuture<Void> commit(@Nullable StagedNotify staged, Storage.Mode mode) {
    CompletableFuture<Long> outcome;
    if (!stage.pending().hasSpilled() && (staged == null || !staged.hasSpilled())) {
      outcome = storage()
          .commit(
              changes(List.of()), trees(stage.pending().bulkTrees()), () -> prepare(staged), mode);
    } else if (mode.callerBlocks()) {
      outcome = commitSpilled(staged, mode);
    } else {
      outcome = Storage.inBackground(mode, blocking -> commitSpilled(staged, blocking));
    }
    return outcome.thenAccept(commitNumber -> committedAs = commitNumber);
  }

  private CompletableFuture<Long> commitSpilled(@Nullable StagedNotify staged, Storage.Mode mode) {
    LargeCommit large = new LargeCommit(this, staged, mode.checkStop());
    return storage()
        .commit(
            changes(large.deltas), trees(large.trees), large.events, () -> prepare(staged), mode);
  }

  private static @Nullable Participant prepare(@Nullable StagedNotify staged) {
    return staged == null || staged.isEmpty() ? null : new NotifyParticipant(staged.prepare());
  }

  private Map<Long, BulkTree> trees(Map<Long, BulkTree> own) {
    return joined == null ? own : joined.plus(own);
  }

  Changes changes(List<Delta> deltas) {
    StagedChanges pending = stage.pending();
    long databaseId = caller.databaseId();
    List<CatalogChange> catalog = new ArrayList<>(0);
    if (!pending.objects().isEmpty()) {
      catalog.addAll(pending.objects().steps(databaseId));
    }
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
    if (draws != null) {
      draws.addPositionsTo(sequences);
    }
    List<TreeChanges> trees = new ArrayList<>(pending.entries().size());
    pending.entries().forEach((tree, writes) -> {
      if (tree.isStored() && writes.recent().size() > 0) {
        boolean holdsRows = tree.kind() == StagedTree.Kind.ROWS;
        trees.add(new TreeChanges(tree.id(), holdsRows, writes.recent().toList()));
      }
    });
    Changes own = new Changes(
        catalog.isEmpty() ? null : new CatalogChanges(catalog), sequences, trees, deltas);
    return joined == null ? own : joined.plus(own);
  }

  /** Gives everything back, after a commit or in place of one. */
  public void release() {
    try (lease) {
      if (serial != null) {
        resources.serialOrder.end(serial);
        serial = null;
      }
      try {
        recordDepartures();
      } finally {
        stage.clear();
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
      stage.pending().entries().forEach((tree, keys) -> {
        if (tree.kind() == StagedTree.Kind.DEPARTURES) {
          resources.keyHistory.add(committedAs, tree.id(), keys);
        }
      });
    }
  }
}
