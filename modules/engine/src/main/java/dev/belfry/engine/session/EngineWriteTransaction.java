package dev.belfry.engine.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Channel;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Column;
import dev.belfry.api.DeferredWork;
import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Isolation;
import dev.belfry.api.Loader;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Notification;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.Row;
import dev.belfry.api.RowWrites;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Scan;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.UncheckedWrites;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.LookupNames;
import dev.belfry.engine.track.HeldVersion;
import dev.belfry.engine.transaction.Bookmarks;
import dev.belfry.engine.transaction.ChannelReader;
import dev.belfry.engine.transaction.ColumnWriter;
import dev.belfry.engine.transaction.DefinitionWriter;
import dev.belfry.engine.transaction.ObjectReader;
import dev.belfry.engine.transaction.ObjectWriter;
import dev.belfry.engine.transaction.RowWriter;
import dev.belfry.engine.transaction.SequenceDraws;
import dev.belfry.engine.transaction.SequenceWriter;
import dev.belfry.engine.transaction.TablesWithRules;
import dev.belfry.engine.transaction.Workspace;
import dev.belfry.notify.StagedNotify;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The handle of a transaction that writes. It makes each call all or nothing. */
final class EngineWriteTransaction extends EngineReadTransaction implements WriteTransaction {
  private @Nullable Savepoints savepoints;
  private @Nullable RowWriter rowWriter;
  private @Nullable StagedNotify notifications;
  private @Nullable EngineLoader loading;
  private @Nullable TablesWithRules ruled;
  private @Nullable EngineUncheckedWrites unchecked;

  /** Whether it reads a snapshot that it was given, and so can keep nothing. */
  private boolean pinned;

  /** Completes when an asynchronous commit has given everything back. */
  volatile @Nullable CompletableFuture<Void> released;

  EngineWriteTransaction(EngineSession session, Isolation isolation) {
    super(session, isolation);
  }

  void pinTo(HeldVersion snapshot) {
    pinned = true;
    guarded(() -> workspace().pinTo(snapshot));
  }

  // Rows

  @Override
  public Row insert(Row row) {
    return write(
        rows -> isRuled(row.table()) ? enforced(row.table()).insert(row) : rows.insert(row));
  }

  @Override
  public Insertion tryInsert(Row row, List<Index> arbiters) {
    return write(rows -> isRuled(row.table())
        ? enforced(row.table()).tryInsert(row, arbiters)
        : rows.tryInsert(row, arbiters, false));
  }

  @Override
  public Insertion insertOrLock(Row row, List<Index> arbiters) {
    return write(rows -> isRuled(row.table())
        ? enforced(row.table()).insertOrLock(row, arbiters)
        : rows.tryInsert(row, arbiters, true));
  }

  @Override
  public Row upsert(Row row) {
    return write(
        rows -> isRuled(row.table()) ? enforced(row.table()).upsert(row) : rows.upsert(row));
  }

  @Override
  public Optional<Row> update(Row row, UnaryOperator<Row> change) {
    return write(rows -> isRuled(row.table())
        ? enforced(row.table()).update(row, change)
        : rows.update(row, change));
  }

  @Override
  public boolean delete(Row row) {
    return write(
        rows -> isRuled(row.table()) ? enforced(row.table()).delete(row) : rows.delete(row));
  }

  @Override
  public Optional<Row> lock(Row row, LockStrength strength, LockWait wait) {
    return write(rows -> rows.lock(row, strength, wait));
  }

  @Override
  public List<Row> lock(Scan scan, LockWait wait) {
    return write(rows -> rows.lock(scan, wait, reader()));
  }

  @Override
  public Table lockForWriting(Table table) {
    return write(rows -> rows.lockForWriting(table));
  }

  @Override
  public void lock(Table table, LockStrength strength, LockWait wait) {
    if (strength != LockStrength.KEY_SHARE && strength != LockStrength.SHARE) {
      checkNotOnFollower(); // The weaker ones keep no writer out, and pg_dump takes them.
    }
    atomically(() -> {
      workspace().lock(table.lookupName(), strength, wait);
      return this;
    });
  }

  @Override
  public boolean lock(AdvisoryLock lock, LockWait wait) {
    boolean granted = atomically(() -> session.locks().lock(lock, false, wait));
    session.confirm(leadership); // The holder may have let go only because that has ended.
    return granted;
  }

  @Override
  public Loader load(Table table) {
    return write(rows -> isRuled(table)
        ? startLoad(() -> new ReentrantLoader(this, enforced(table).load(table)))
        : startLoad(() -> rows.load(table)));
  }

  @Override
  public boolean hasRules(Table table) {
    return write(rows -> isRuled(table));
  }

  @Override
  public UncheckedWrites unchecked() {
    unchecked = unchecked == null ? new EngineUncheckedWrites(this) : unchecked;
    return unchecked;
  }

  Loader startLoad(Supplier<Loader> start) {
    UndoPoint before = new UndoPoint(this);
    try {
      loading = new EngineLoader(this, before, start.get());
      return loading;
    } catch (RuntimeException e) {
      before.forget();
      throw e;
    }
  }

  <T> T evenWhileLoading(Supplier<T> work) {
    EngineLoader paused = loading;
    loading = null;
    try {
      return work.get();
    } finally {
      loading = paused;
    }
  }

  private boolean isRuled(Table table) {
    ruled = ruled == null ? new TablesWithRules(workspace()) : ruled;
    return ruled.contains(table);
  }

  private RowWrites enforced(Table table) {
    return session.rules().enforcerFor(table, session).writesOf(this);
  }

  @Nullable
  DeferredWork deferred() {
    return unchecked == null ? null : unchecked.deferred;
  }

  /** Does what rules have put off. A failure ends the transaction. */
  void runDeferred() {
    if (pinned) {
      close();
      throw new BelfryException(
          SqlState.READ_ONLY_TRANSACTION, "a transaction that began at a snapshot cannot commit");
    }
    DeferredWork work = deferred();
    if (work != null && work.isPending()) {
      try {
        define(definer -> work.run());
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }
  }

  void loadingEnded() {
    loading = null;
  }

  // Definitions

  @Override
  public void create(Table table) {
    define(definer -> definer.create(table));
  }

  @Override
  public void create(Index index) {
    define(definer -> definer.create(index));
  }

  @Override
  public void create(Channel channel) {
    session.sessions.definedNames.add(channel.name());
    define(definer -> definer.create(channel));
  }

  @Override
  public void alter(Channel channel) {
    define(definer -> definer.alter(channel));
  }

  @Override
  public void drop(Channel channel) {
    define(definer -> definer.drop(channel));
  }

  @Override
  public void drop(Table table) {
    define(definer -> definer.drop(table));
  }

  @Override
  public void drop(Index index) {
    define(definer -> definer.drop(index));
  }

  @Override
  public void truncate(Table table) {
    define(definer -> {
      definer.hold(table);
      if (isRuled(table)) {
        enforced(table).truncate(table);
      } else {
        definer.truncate(table);
      }
    });
  }

  @Override
  public Table addColumn(Table table, Column<?> column) {
    return addColumn(table, column, ZonedDateTime.now(ZoneOffset.UTC));
  }

  @Override
  public Table addColumn(Table table, Column<?> column, ZonedDateTime now) {
    return alter(table, columns -> columns.add(column, now));
  }

  @Override
  public Table addPrimaryKey(Table table, List<? extends Column<?>> key) {
    return alter(table, columns -> columns.addPrimaryKey(key));
  }

  @Override
  public Table convertColumn(Table table, Column<?> column, UnaryOperator<Object> conversion) {
    return retypeColumn(table, column, row -> {
      Object value = row.get(column);
      return value == null ? null : conversion.apply(value);
    });
  }

  @Override
  public Table retypeColumn(Table table, Column<?> column, Function<Row, @Nullable Object> value) {
    return alter(table, columns -> columns.convert(column, value));
  }

  @Override
  public Table alterColumn(Table table, String name, Column<?> altered) {
    return alter(table, columns -> columns.alter(name, altered));
  }

  @Override
  public Table dropColumn(Table table, String name) {
    return alter(table, columns -> columns.drop(name));
  }

  @Override
  public Table dropPrimaryKey(Table table) {
    return alter(table, ColumnWriter::dropPrimaryKey);
  }

  @Override
  public Table rewrite(Table table, UnaryOperator<Row> change) {
    return alter(table, columns -> columns.rewrite(change));
  }

  @Override
  public Table rename(Table table, String schema, String name) {
    return changing(() -> new DefinitionWriter(workspace()).rename(table, schema, name));
  }

  @Override
  public void rename(Index index, String name) {
    define(definer -> definer.rename(index, name));
  }

  @Override
  public void setOwner(long oid, String user) {
    define(definer -> new ObjectWriter(workspace()).setOwner(oid, user));
  }

  @Override
  public CatalogObject create(SequenceDefinition sequence) {
    return changing(() -> new SequenceWriter(workspace()).create(sequence));
  }

  @Override
  public CatalogObject alterSequence(long oid, SequenceDefinition sequence) {
    return changing(() -> new SequenceWriter(workspace()).alter(oid, sequence, null));
  }

  @Override
  public CatalogObject restartSequence(long oid, SequenceDefinition sequence, long next) {
    SequencePosition restart = new SequencePosition(next, false);
    return changing(() -> new SequenceWriter(workspace()).alter(oid, sequence, restart));
  }

  @Override
  public Table numberFrom(Table table, Column<?> serial, long sequenceOid) {
    return alter(table, columns -> columns.numberFrom(serial, sequenceOid));
  }

  @Override
  public long nextValue(long sequenceOid) {
    return moveSequence(draws -> draws.next(sequenceOid));
  }

  @Override
  public void setValue(long sequenceOid, SequencePosition position) {
    moveSequence(draws -> {
      draws.set(sequenceOid, position);
      return position;
    });
  }

  /** There is nothing to undo, and a load's rows may need a value too. */
  private <T> T moveSequence(Function<SequenceDraws, T> move) {
    checkNotOnFollower();
    return evenWhileLoading(() -> read(reader -> move.apply(workspace().draws())));
  }

  @Override
  public CatalogObject create(ObjectDefinition definition) {
    return changing(() -> new ObjectWriter(workspace()).create(definition));
  }

  @Override
  public List<CatalogObject> objectsCreatedBy(Runnable work) {
    long before = read(reader -> ObjectReader.lastId(workspace()));
    work.run();
    return read(
        reader -> new ObjectReader(workspace()).own(before + 1, ObjectReader.lastId(workspace())));
  }

  @Override
  public CatalogObject replace(long oid, ObjectDefinition definition) {
    return changing(() -> new ObjectWriter(workspace()).replace(oid, definition));
  }

  @Override
  public void dropObject(long oid) {
    define(definer -> new ObjectWriter(workspace()).drop(oid));
  }

  @Override
  public CatalogObject lockObject(long oid, ObjectLock lock) {
    return atomically(() -> new ObjectWriter(workspace()).lock(oid, lock));
  }

  // Notifications

  @Override
  public void publish(String channel, String payload) {
    publish(channel, payload.getBytes(UTF_8));
  }

  @Override
  public void publish(String channel, byte[] payload) {
    checkNotOnFollower();
    enter(); // not through guarded(): this is too short to afford a lambda
    try {
      if (channel != null && session.sessions.definedNames.mayHave(channel)) {
        checkIsNoFeed(channel);
      }
      notifications().publish(channel, payload);
    } finally {
      session.mutex.unlock();
    }
  }

  private void checkIsNoFeed(String channel) {
    Workspace workspace = workspaceIfUsed();
    Channels channels = workspace == null
        ? session.sessions.channelsOf(session.databaseId())
        : workspace.channels();
    ChannelEntry entry = channels.find(channel);
    if (entry != null && entry.channel().table().isPresent()) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "cannot publish on \"%s\": it carries only the changes of table \"%s\""
              .formatted(channel, LookupNames.shown(entry.channel().table().get())));
    }
  }

  @Override
  public void forward(String channel, byte[] payload, String origin) {
    checkNotOnFollower();
    guarded(() -> notifications().forward(channel, payload, origin));
  }

  @Override
  public void listen(String channel) {
    checkMayListen();
    guarded(() -> notifications().listen(channel));
  }

  @Override
  public void listen(ChannelPattern pattern) {
    checkMayListen();
    guarded(() -> notifications().listen(pattern));
  }

  @Override
  public void listenFrom(String channel, long position) {
    checkMayListen();
    atomically(() -> {
      notifications()
          .listen(
              channel,
              new ChannelReader(workspace()).replay(channel, position, session.sessions.latest));
      return this;
    });
  }

  private void checkMayListen() {
    if (session.isSingleUse()) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "this transaction's session ends with it. Use Database.listen or Database.openSession.");
    }
  }

  @Override
  public void unlisten(ChannelPattern pattern) {
    guarded(() -> notifications().unlisten(pattern));
  }

  @Override
  public void unlisten(String channel) {
    guarded(() -> notifications().unlisten(channel));
  }

  @Override
  public void unlistenAll() {
    guarded(() -> notifications().unlistenAll());
  }

  // Stored positions

  @Override
  public void acknowledge(Bookmark subscription, long first, long last) {
    store(bookmarks -> bookmarks.acknowledge(subscription, first, last));
  }

  @Override
  public void acknowledge(Bookmark subscription, List<Notification> batch) {
    store(bookmarks -> bookmarks.acknowledge(subscription, batch));
  }

  @Override
  public void setPosition(Bookmark bookmark, long position) {
    store(bookmarks -> bookmarks.set(bookmark, position));
  }

  @Override
  public boolean removePosition(Bookmark bookmark) {
    return changing(() -> new Bookmarks(workspace()).remove(bookmark));
  }

  private void store(Consumer<Bookmarks> work) {
    changing(() -> {
      work.accept(new Bookmarks(workspace()));
      return this;
    });
  }

  // Control

  @Override
  public void setIsolation(Isolation wanted) {
    guarded(() -> {
      if (wanted != isolation && workspaceIfUsed() != null) {
        throw new BelfryException(
            SqlState.ACTIVE_TRANSACTION, "the isolation must be set before the first read");
      }
      isolation = wanted;
    });
  }

  @Override
  public Savepoint savepoint() {
    return atomically(() -> {
      savepoints = savepoints == null ? new Savepoints(this) : savepoints;
      return savepoints.add();
    });
  }

  @Override
  public void commit() {
    new TransactionCommitter(this).commit();
  }

  @Override
  public CompletableFuture<Void> commitAsync() {
    return new TransactionCommitter(this).commitAsync();
  }

  @Nullable
  StagedNotify notificationsIfUsed() {
    return notifications;
  }

  @Override
  boolean awaitCommit() {
    CompletableFuture<Void> pending = released;
    if (pending != null) {
      pending.join();
    }
    return pending != null;
  }

  @Override
  void checkAdmits() {
    super.checkAdmits();
    if (loading != null) {
      throw new BelfryException(
          SqlState.WRONG_STATE, "the transaction's load must first be finished or closed");
    }
  }

  @Override
  void release() {
    if (loading != null) {
      loading.close();
    }
    if (notifications != null) {
      notifications.close();
    }
    Optional.ofNullable(deferred()).ifPresent(DeferredWork::close);
    super.release();
  }

  /** A follower's sees its snapshot's definitions, since no lock there holds the leader's back. */
  @Override
  boolean mayWrite() {
    return !pinned && !isOnFollower();
  }

  private boolean isOnFollower() {
    return leadership == null && session.sessions.proposer != null;
  }

  @Override
  StagedNotify notifications() {
    if (notifications == null) {
      notifications = session.notifications.stage();
    }
    return notifications;
  }

  // Admitting and undoing a call

  <T> T write(Function<RowWriter, T> work) {
    return changing(() -> work.apply(rowWriter()));
  }

  RowWriter rowWriter() {
    if (rowWriter == null) {
      rowWriter = new RowWriter(workspace());
    }
    return rowWriter;
  }

  private Table alter(Table table, Function<ColumnWriter, Table> change) {
    return changing(() -> change.apply(new ColumnWriter(workspace(), table)));
  }

  private void define(Consumer<DefinitionWriter> work) {
    changing(() -> {
      work.accept(new DefinitionWriter(workspace()));
      return this;
    });
  }

  void guarded(Runnable work) {
    enter();
    try {
      work.run();
    } finally {
      session.mutex.unlock();
    }
  }

  private <T> T changing(Supplier<T> work) {
    checkNotOnFollower();
    return atomically(work);
  }

  private void checkNotOnFollower() {
    if (isOnFollower()) {
      var unused = requireNonNull(session.sessions.proposer).require(null);
    }
  }

  private <T> T atomically(Supplier<T> work) {
    enter();
    try {
      session.beginCall();
      Workspace workspace = workspaceIfUsed();
      if (workspace != null) {
        workspace.spillIfFull();
      }
      return undoneOnFailure(work);
    } catch (BelfryException e) {
      throw session.explain(e);
    } finally {
      session.mutex.unlock();
    }
  }

  private <T> T undoneOnFailure(Supplier<T> work) {
    UndoPoint before = new UndoPoint(this);
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      before.restore();
      throw e;
    } finally {
      before.forget();
    }
  }
}
