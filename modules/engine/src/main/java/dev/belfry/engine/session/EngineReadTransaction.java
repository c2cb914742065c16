package dev.belfry.engine.session;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Explanation;
import dev.belfry.api.Group;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.ReadView;
import dev.belfry.api.Report;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.transaction.ChannelReader;
import dev.belfry.engine.transaction.ObjectReader;
import dev.belfry.engine.transaction.Reader;
import dev.belfry.engine.transaction.Workspace;
import dev.belfry.notify.PreparedNotify;
import dev.belfry.notify.StagedNotify;
import dev.belfry.spi.log.Leadership;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The handle of a transaction that reads. It admits calls, and knows when the transaction ends. */
class EngineReadTransaction implements ReadTransaction {
  final EngineSession session;
  Isolation isolation;

  /** Set as it begins. Null without a cluster, and on a follower. */
  @Nullable
  Leadership leadership;

  /** False once the transaction takes no more calls. Guarded by the session's mutex. */
  boolean active = true;

  /** Made at first use, so that a transaction that only notifies does without. */
  private volatile @Nullable Workspace workspace;

  private @Nullable Reader reader;

  /**
   * The thread whose commit has ended it. Only that thread relies on this, to close without a lock.
   */
  @Nullable
  Thread committedBy;

  /** Whether it was its session's closing that ended it, which is then the error to report. */
  private boolean abandoned;

  EngineReadTransaction(EngineSession session, Isolation isolation) {
    this.session = session;
    this.isolation = isolation;
  }

  @Override
  public List<Table> tables() {
    return read(Reader::tables);
  }

  @Override
  public List<CatalogObject> objects() {
    return read(Reader::objects);
  }

  @Override
  public List<CatalogObject> objectsOfKind(String kind) {
    return read(reader -> new ObjectReader(workspace()).ofKind(kind));
  }

  @Override
  public Optional<CatalogObject> findObject(long oid) {
    return read(reader -> new ObjectReader(workspace()).find(oid));
  }

  @Override
  public List<CatalogObject> findObjects(String kind, long schemaOid, String name) {
    return read(reader -> new ObjectReader(workspace()).named(kind, schemaOid, name));
  }

  @Override
  public List<CatalogObject> dependants(long oid) {
    return read(reader -> new ObjectReader(workspace()).dependants(oid));
  }

  @Override
  public boolean hasDependant(long oid, Set<String> kinds) {
    return read(reader -> new ObjectReader(workspace()).hasDependant(oid, kinds));
  }

  @Override
  public List<CatalogObject> partsOf(long oid) {
    return read(reader -> new ObjectReader(workspace()).partsOf(oid));
  }

  @Override
  public Optional<Table> findTable(String name) {
    return read(reader -> reader.findTable(name));
  }

  @Override
  public Object definitionsVersion() {
    enter(); // not through read(): every cached statement asks
    try {
      return workspace().definitionsVersion();
    } finally {
      session.mutex.unlock();
    }
  }

  @Override
  public Optional<Table> findTable(long oid) {
    return read(reader -> new ObjectReader(workspace()).table(oid).map(TableEntry::table));
  }

  @Override
  public long oidOf(Table table) {
    return read(reader -> reader.table(table.lookupName()).oid());
  }

  @Override
  public SequenceDefinition sequence(long oid) {
    return read(reader -> workspace().draws().definition(oid));
  }

  @Override
  public SequencePosition sequencePosition(long oid) {
    return read(reader -> workspace().draws().position(oid));
  }

  @Override
  public OptionalLong sequenceOf(Table table, Column<?> column) {
    long oid = read(reader -> reader.table(table.lookupName()).sequenceOf(column));
    return oid == 0 ? OptionalLong.empty() : OptionalLong.of(oid);
  }

  @Override
  public Table table(String name) {
    return read(reader -> reader.table(name).table());
  }

  @Override
  public List<Index> indexes(Table table) {
    return read(reader -> reader.table(table.lookupName()).allIndexes());
  }

  @Override
  public Optional<Index> findIndex(String name) {
    return read(reader -> reader.findIndex(name));
  }

  @Override
  public Optional<Row> get(Table table, Object... key) {
    enter(); // not through read(): a get is too short to need a statement
    try {
      return Optional.ofNullable(reader().get(table, key));
    } catch (BelfryException e) {
      throw session.explain(e);
    } finally {
      session.mutex.unlock();
    }
  }

  @Override
  public Cursor scan(Scan scan) {
    return read(reader -> reader.scan(scan));
  }

  @Override
  public ReadView view(Collection<Index> indexes) {
    return read(reader -> reader.view(indexes));
  }

  @Override
  public List<Row> sample(Table table, int rows) {
    return read(reader -> reader.sample(table, rows));
  }

  @Override
  @SuppressWarnings("unchecked") // Aggregate's factories pair R with the function's result
  public <R> @Nullable R aggregate(Scan scan, Aggregate<R> aggregate) {
    return (R) aggregate(scan, List.of(aggregate)).values().get(0);
  }

  @Override
  public Group aggregate(Scan scan, List<? extends Aggregate<?>> aggregates) {
    return read(reader -> reader.aggregate(scan, aggregates));
  }

  @Override
  public List<Group> group(
      Scan scan, List<? extends Column<?>> by, List<? extends Aggregate<?>> aggregates) {
    return read(reader -> reader.group(scan, by, aggregates));
  }

  @Override
  public Explanation explain(Scan scan) {
    return read(reader -> reader.explain(scan));
  }

  @Override
  public long estimate(Scan scan) {
    return read(reader -> reader.estimate(scan));
  }

  @Override
  public Report statistics(Index index) {
    return read(reader -> reader.statistics(index));
  }

  @Override
  public List<String> check(Index index) {
    return read(reader -> reader.check(index));
  }

  @Override
  public List<Channel> channels() {
    return readChannels(reader -> reader.channels().definitions());
  }

  @Override
  public Optional<Channel> findChannel(String name) {
    return readChannels(
        reader -> Optional.ofNullable(reader.channels().find(name)).map(ChannelEntry::channel));
  }

  @Override
  public long lastPosition(String channel) {
    return readChannels(reader -> reader.lastPosition(channel));
  }

  @Override
  public OptionalLong position(Bookmark bookmark) {
    return readChannels(reader -> reader.position(bookmark));
  }

  @Override
  public Report describeChannels() {
    return readChannels(ChannelReader::describeChannels);
  }

  @Override
  public Report describeBookmarks() {
    return readChannels(ChannelReader::describeBookmarks);
  }

  /**
   * Takes this transaction's snapshot at the instant that a LISTEN is published, and returns a
   * feed's table as of then.
   */
  final TableEntry snapshotFeed(String channel, StagedNotify listening) {
    return read(reader -> {
      PreparedNotify prepared = listening.prepare();
      try {
        session.sessions.hub.publish(workspace()::fixSnapshot, List.of(prepared));
      } finally {
        prepared.abort();
      }
      Channel feed = new ChannelReader(workspace()).channels().get(channel).channel();
      return reader.table(feed.table()
          .orElseThrow(() -> new BelfryException(
              SqlState.WRONG_STATE, "channel \"%s\" is not a table's feed".formatted(channel))));
    });
  }

  @Override
  public final void close() {
    if (committedBy == Thread.currentThread()) {
      return;
    }
    FilterGuard.checkOutsideFilterOf(session);
    session.mutex.lock();
    try {
      closeCursorsFrom(0);
      rollBackIfActive();
    } finally {
      session.mutex.unlock();
    }
  }

  /** Rolls back for a session that is closing, perhaps on another thread than its user's. */
  final void abandon() {
    session.mutex.lock();
    try {
      if (reader != null) {
        reader.closeCursorsOfThisThread();
      }
      abandoned |= active;
      rollBackIfActive();
    } finally {
      session.mutex.unlock();
    }
  }

  /** Waits for an asynchronous commit to end. False if none was started. */
  boolean awaitCommit() {
    return false;
  }

  /** Takes the session's mutex for a call, which must give it back. */
  final void enter() {
    FilterGuard.checkOutsideFilterOf(session);
    if (leadership != null && active) {
      session.confirm(leadership);
    }
    session.mutex.lock();
    try {
      checkAdmits();
      session.checkOpen();
    } catch (BelfryException refusal) {
      session.mutex.unlock();
      throw refusal;
    }
  }

  void checkAdmits() {
    if (!active && !abandoned) {
      throw new BelfryException(SqlState.NO_ACTIVE_TRANSACTION, "the transaction has ended");
    }
  }

  /** Gives back all that the transaction holds. Called once, when no call can come any more. */
  void release() {
    Workspace used = workspace;
    try {
      if (used != null) {
        used.release();
      }
    } finally {
      session.transactionEnded();
    }
  }

  final Workspace workspace() {
    Workspace used = workspace;
    if (used == null) {
      used = new Workspace(
          session.sessions.resources, session, isolation, mayWrite(), this::notifications);
      workspace = used;
    }
    return used;
  }

  boolean mayWrite() {
    return false;
  }

  /** Where the transaction's notifications are staged. */
  StagedNotify notifications() {
    throw new IllegalStateException("a transaction that only reads cannot publish");
  }

  final @Nullable Workspace workspaceIfUsed() {
    return workspace;
  }

  final Reader reader() {
    if (reader == null) {
      reader = new Reader(workspace());
    }
    return reader;
  }

  final long scansOpened() {
    return reader == null ? 0 : reader.scansOpened();
  }

  final void closeCursorsFrom(long mark) {
    if (reader != null) {
      reader.closeCursorsFrom(mark);
    }
  }

  private void rollBackIfActive() {
    if (active) {
      active = false;
      release();
    }
  }

  private <T> T readChannels(Function<ChannelReader, T> work) {
    return read(reader -> work.apply(new ChannelReader(workspace())));
  }

  final <T> T read(Function<Reader, T> work) {
    enter();
    try {
      session.beginCall();
      return work.apply(reader());
    } catch (BelfryException e) {
      throw session.explain(e);
    } finally {
      session.mutex.unlock();
    }
  }
}
