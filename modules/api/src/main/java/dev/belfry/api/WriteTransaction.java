package dev.belfry.api;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Changes rows and definitions, publishes notifications and changes what its session listens to,
 * all in one commit. Its own reads see its writes. For one thread at a time.
 *
 * <p>A call that fails has no effect, and the transaction may go on. A call that needs a locked row
 * or table waits for it, and may fail with {@link SqlState#DEADLOCK},
 * {@link SqlState#LOCK_NOT_AVAILABLE} or {@link SqlState#CANCELLED}.
 *
 * <p>A row to change is named by its primary key. In a table without one, it must have been read
 * from that table. Under READ COMMITTED, a row that this transaction has read is followed if others
 * have given it a new key since, and counts as gone if they have deleted it and reused its key.
 */
@ProviderType
public interface WriteTransaction extends ReadTransaction {
  // Rows

  /** Adds a row and returns it with its defaults. Fails with {@link SqlState#UNIQUE_VIOLATION}. */
  Row insert(Row row);

  /**
   * Adds a row unless one stands in its way in one of the given unique indexes; with none given, in
   * any. A conflict in another index fails as in {@link #insert}.
   */
  Insertion tryInsert(Row row, List<Index> arbiters);

  /** Like {@link #tryInsert}, but a row that stands in the way is returned locked for an update. */
  Insertion insertOrLock(Row row, List<Index> arbiters);

  /** Adds a row, or replaces the one with its primary key. Returns it with its defaults. */
  Row upsert(Row row);

  /**
   * Locks a row and replaces it by what {@code change} makes of its newest state, which may have
   * another primary key. Returns the new row; nothing if it no longer exists. The function may
   * read, but not write. If it changes a key that others {@linkplain LockStrength#KEY_SHARE share},
   * it is called again should the row change during the wait for them.
   */
  Optional<Row> update(Row row, UnaryOperator<Row> change);

  /** Locks and removes a row. False if it no longer exists. */
  boolean delete(Row row);

  /**
   * Locks a row until the transaction ends, and returns its newest state; nothing if it no longer
   * exists or was skipped. Under REPEATABLE READ, {@link LockStrength#KEY_SHARE} returns the
   * snapshot's state of a row that others have changed apart from its keys.
   */
  Optional<Row> lock(Row row, LockStrength strength, LockWait wait);

  /** The same with {@link LockStrength#UPDATE}. */
  default Optional<Row> lock(Row row, LockWait wait) {
    return lock(row, LockStrength.UPDATE, wait);
  }

  /**
   * SQL's {@code FOR UPDATE}: locks a scan's rows, and returns the newest state of those that still
   * pass its conditions. Only they count towards its limit.
   */
  List<Row> lock(Scan scan, LockWait wait);

  /**
   * Waits until no other transaction is redefining a table, and keeps it so. Every write does this
   * itself; call it first where a scan chooses the rows to write. Returns the definition that then
   * holds.
   */
  Table lockForWriting(Table table);

  /**
   * Locks a table, as a row is locked. Each writer holds it with {@link LockStrength#SHARE}, and
   * who redefines it with {@link LockStrength#UPDATE}. Readers never wait. It cannot be skipped.
   */
  void lock(Table table, LockStrength strength, LockWait wait);

  /**
   * Takes an advisory lock until the transaction ends, or goes back to an earlier savepoint. False
   * if another session has it and {@code wait} says to skip it.
   */
  boolean lock(AdvisoryLock lock, LockWait wait);

  /** Holds a table as a change of its definition does. Returns the definition that then holds. */
  default Table lockForDefining(Table table) {
    lock(table, LockStrength.UPDATE, LockWait.WAIT);
    return lockForWriting(table);
  }

  /**
   * Whether a table has {@linkplain RuleEnforcer rules}, which it then keeps as by
   * {@link #lockForWriting}. Each write to such a table is a statement to them. A trigger may have
   * it left undone, and the call then returns the row unchanged, or false.
   */
  boolean hasRules(Table table);

  /** For whoever enforces those rules. */
  UncheckedWrites unchecked();

  /** Starts adding many rows. */
  Loader load(Table table);

  // Definitions. Each waits for the table's writers, and then keeps new ones waiting.

  /** Creates a table. Fails with {@link SqlState#DUPLICATE_TABLE} if its name is taken. */
  void create(Table table);

  /** Creates an index over its table's rows. A unique one fails, naming the key, on duplicates. */
  void create(Index index);

  /**
   * Creates a retained channel or a feed. Fails with {@link SqlState#DUPLICATE_OBJECT}. Whether a
   * notification is retained is decided when it commits, so publishers are not waited for.
   */
  void create(Channel channel);

  /**
   * Gives the channel of this name the retention of {@code channel}, and keeps its positions. A
   * change to or from {@link Retention#none} fails with {@link SqlState#WRONG_STATE}.
   */
  void alter(Channel channel);

  /**
   * Removes a channel with its notifications and named subscriptions. Whoever listens to it from a
   * position, or has it as a {@link Feed}, is ended with {@link SqlState#UNKNOWN_OBJECT}.
   */
  void drop(Channel channel);

  /**
   * Removes a table with its rows, indexes, sequences and parts. Fails with
   * {@link SqlState#DEPENDENT_OBJECTS} if it has a feed, or if a defined object depends on it.
   */
  void drop(Table table);

  /** Removes an index. */
  void drop(Index index);

  /** Removes all of a table's rows. */
  void truncate(Table table);

  /** Appends a column, which existing rows get the default of. Returns the new definition. */
  Table addColumn(Table table, Column<?> column);

  /**
   * The same, but if the column defaults to the current time, existing rows get {@code now}: a date
   * or timestamp as its zone shows it.
   */
  Table addColumn(Table table, Column<?> column, ZonedDateTime now);

  /** Gives a primary key to a table that has none. Returns the new definition. */
  Table addPrimaryKey(Table table, List<? extends Column<?>> key);

  /**
   * Gives a table's column of this name and {@link Type} a new definition, and each row what
   * {@code conversion} makes of its value, unless that is NULL. Returns the table's new definition.
   */
  Table convertColumn(Table table, Column<?> column, UnaryOperator<Object> conversion);

  /**
   * Gives a table's column of this name another type, and each row the value that is made of the
   * row as it was. The function may read, but not write. Returns the table's new definition.
   */
  Table retypeColumn(Table table, Column<?> column, Function<Row, @Nullable Object> value);

  /**
   * Changes a column's name, default or nullability; only the last rewrites the rows. Returns the
   * table's new definition. Another type fails with {@link SqlState#TYPE_MISMATCH}.
   */
  Table alterColumn(Table table, String name, Column<?> altered);

  /**
   * Removes a column, without a rewrite unless it is in the primary key. That key, the indexes that
   * have the column and the sequences that it owns go with it. Returns the new definition.
   */
  Table dropColumn(Table table, String name);

  /** Takes a table's primary key away. Returns the new definition. */
  Table dropPrimaryKey(Table table);

  /** Replaces all of a table's rows at once. The function may read, but not write. */
  Table rewrite(Table table, UnaryOperator<Row> change);

  /**
   * Renames a table, or moves it to another schema with its indexes and the sequences that it owns.
   * Its feeds follow. Returns the new definition.
   */
  Table rename(Table table, String schema, String name);

  /** Renames an index, which may be the primary one. */
  void rename(Index index, String name);

  /** Gives an object to another user; a table with its indexes and the sequences that it owns. */
  void setOwner(long oid, String user);

  // Sequences. They are dropped as defined objects.

  /** Creates a sequence. Fails with {@link SqlState#DUPLICATE_TABLE} if its name is taken. */
  CatalogObject create(SequenceDefinition sequence);

  /** Gives a sequence another definition, under which it goes on from where it stands. */
  CatalogObject alterSequence(long oid, SequenceDefinition sequence);

  /** The same, but its next value is {@code next}. A rollback undoes this too. */
  CatalogObject restartSequence(long oid, SequenceDefinition sequence, long next);

  /** Makes a table's column of this name the given serial one, which draws from a sequence. */
  Table numberFrom(Table table, Column<?> serial, long sequenceOid);

  /**
   * Draws a value. A rollback does not give it back, and once the transaction has committed, no
   * crash does. Fails with {@link SqlState#SEQUENCE_EXHAUSTED}.
   */
  long nextValue(long sequenceOid);

  /** Moves a sequence, at once and for everybody. A rollback does not undo this. */
  void setValue(long sequenceOid, SequencePosition position);

  // Defined objects. A call fails with UNKNOWN_OBJECT if an object that it names does not exist.

  /** Creates an object. Fails with {@link SqlState#DUPLICATE_OBJECT} if its name is taken. */
  CatalogObject create(ObjectDefinition definition);

  /**
   * Runs some work, and returns the tables, indexes and defined objects that it has created in this
   * transaction and not dropped again, by OID.
   */
  List<CatalogObject> objectsCreatedBy(Runnable work);

  /** Gives an object another definition of its kind, which may rename or move it. */
  CatalogObject replace(long oid, ObjectDefinition definition);

  /**
   * Removes an object with its {@linkplain CatalogObject#schemaOid parts}. Fails with
   * {@link SqlState#DEPENDENT_OBJECTS} if any other depends on those, or if a schema is not empty.
   */
  void dropObject(long oid);

  /** Holds an object until the transaction ends, and returns its newest state. */
  CatalogObject lockObject(long oid, ObjectLock lock);

  // Notifications

  /**
   * Tells a channel's listeners at commit. A repeat of an earlier notification of this transaction
   * is dropped. A feed refuses it with {@link SqlState#WRONG_STATE}.
   */
  void publish(String channel, String payload);

  /** The same, with a payload of bytes. */
  void publish(String channel, byte[] payload);

  /**
   * Publishes what was first sent elsewhere, marked with an origin of 1 to 255 bytes that every
   * receiver sees, in a replay too. It is never dropped as a repeat. A feed takes it as well, but
   * does not pass it to a {@link Feed}.
   */
  void forward(String channel, byte[] payload, String origin);

  /** Makes the session listen to a channel from commit on. Names are case-sensitive. */
  void listen(String channel);

  /**
   * Makes the session receive, from commit on, what follows a position of a retained channel: first
   * what is kept and then what comes, without a gap or a repeat. 0 stands for the oldest that is
   * kept. This takes the place of any other way in which the session hears that channel.
   *
   * <p>Such a listener never holds up the queue. If retention passes it, now or later, it fails
   * with {@link SqlState#POSITION_GONE}. A position that is negative or beyond the last fails with
   * {@link SqlState#INVALID_PARAMETER}, and a channel as in {@link #lastPosition}.
   */
  void listenFrom(String channel, long position);

  /**
   * Makes the session listen to every channel that matches, from commit on. A notification arrives
   * once, however many of the session's names and patterns it matches.
   */
  void listen(ChannelPattern pattern);

  /** Stops the session listening to a channel at commit. */
  void unlisten(String channel);

  /** Takes back the same pattern at commit. Other patterns and names stay. */
  void unlisten(ChannelPattern pattern);

  /** Stops the session listening to any channel at commit. */
  void unlistenAll();

  // Stored positions. Each is locked like a row.

  /**
   * Moves a named subscription over the notifications from {@code first} to {@code last}. Fails
   * with {@link SqlState#WRONG_STATE} unless it stands just before {@code first}. One with no
   * position, or with 0, stands before the oldest that is kept. So of several transactions that
   * process one notification, only one can commit.
   */
  void acknowledge(Bookmark subscription, long first, long last);

  /** The same for consecutive notifications of its channel. Does nothing for an empty list. */
  void acknowledge(Bookmark subscription, List<Notification> batch);

  /**
   * Stores a position, whatever was there. A subscription's must be from 0 to its channel's last.
   * Under REPEATABLE READ, this and {@link #removePosition} fail with
   * {@link SqlState#SERIALIZATION_FAILURE} if it has changed since the snapshot.
   */
  void setPosition(Bookmark bookmark, long position);

  /** Forgets a stored position. False if there was none. */
  boolean removePosition(Bookmark bookmark);

  // Control

  /** Changes the isolation. Fails with {@link SqlState#ACTIVE_TRANSACTION} after the first read. */
  void setIsolation(Isolation isolation);

  /** Marks a point to go back to. */
  Savepoint savepoint();

  /**
   * Commits and ends the transaction. An interrupt does not end the wait for the disk. A cancel or
   * the statement time-out ends a wait for room in the log or for an index swap. After a failure
   * nothing was committed, unless its code is {@link SqlState#OUTCOME_UNKNOWN}.
   */
  void commit();

  /**
   * Ends the transaction and commits it without waiting for the disk. The future completes as
   * {@link #commit} would return, and the session's next transaction begins only after the commit.
   * Dependent actions hold nobody else up; but see {@link Session#declareCallbacksNonBlocking}.
   */
  CompletableFuture<Void> commitAsync();

  /** Rolls back, unless the transaction has ended. */
  @Override
  void close();
}
