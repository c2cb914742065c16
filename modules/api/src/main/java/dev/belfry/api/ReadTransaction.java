package dev.belfry.api;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Reads one database. It takes no locks and never waits for a writer. For one thread at a time.
 * Once it has ended, calls fail with {@link SqlState#NO_ACTIVE_TRANSACTION}.
 */
@ProviderType
public interface ReadTransaction extends AutoCloseable {
  /** The tables, by name. */
  List<Table> tables();

  /** The database itself and every object in it, by OID. */
  List<CatalogObject> objects();

  /** Those of one {@linkplain CatalogObject#kind kind}, by OID. */
  List<CatalogObject> objectsOfKind(String kind);

  /**
   * The schema, table, index or {@linkplain ObjectDefinition defined object} with this OID, if
   * there is one. Two look-ups of a defined object are equal until it is replaced.
   */
  Optional<CatalogObject> findObject(long oid);

  /**
   * Those of this kind and name in a schema, by OID. Unless they share it, there is at most one.
   */
  List<CatalogObject> findObjects(String kind, long schemaOid, String name);

  /** The tables and defined objects that depend directly on an object, by OID. */
  List<CatalogObject> dependants(long oid);

  /** Whether a defined object of one of these kinds depends directly on an object. */
  boolean hasDependant(long oid, Set<String> kinds);

  /** The defined objects that have this as their {@link CatalogObject#schemaOid}, by OID. */
  List<CatalogObject> partsOf(long oid);

  /**
   * An instance that stays the same for as long as no definition of the database changes, and so
   * spares a cache its look-ups. It may also change needlessly.
   */
  Object definitionsVersion();

  /** The table with this OID, or with an index that has it, if there is one. */
  Optional<Table> findTable(long oid);

  /** A table's OID. Fails with {@link SqlState#UNKNOWN_TABLE}. */
  long oidOf(Table table);

  /** A sequence's newest definition. Fails with {@link SqlState#UNKNOWN_TABLE}. */
  SequenceDefinition sequence(long oid);

  /** Where a sequence stands now, whatever the snapshot. */
  SequencePosition sequencePosition(long oid);

  /**
   * The OID of the sequence that numbers a column, if that is {@linkplain Column#serial serial}.
   */
  OptionalLong sequenceOf(Table table, Column<?> column);

  /** The table of this name in a schema, if there is one. */
  default Optional<Table> findTable(String schema, String name) {
    return findTable(Table.lookupName(schema, name));
  }

  /**
   * The table of this {@linkplain Table#lookupName(String, String) look-up name}, if there is one.
   * The instance changes only with its definition.
   */
  Optional<Table> findTable(String name);

  /** The table of this name. Fails with {@link SqlState#UNKNOWN_TABLE}. */
  Table table(String name);

  /** A table's indexes, the primary one first. The instance changes only with the definitions. */
  List<Index> indexes(Table table);

  /** The index of this {@linkplain Index#lookupName look-up name}, if there is one. */
  Optional<Index> findIndex(String name);

  /** The row with these primary key values, if there is one. */
  Optional<Row> get(Table table, Object... key);

  /** Starts a scan. The transaction's later writes do not show in it. */
  Cursor scan(Scan scan);

  /**
   * Fixes what several reads see, which under READ COMMITTED would each see their own moment. The
   * first 64 indexes are checked at once, as by {@link #scan}, and any others when they are read.
   * They and their tables' primary indexes can then be read.
   */
  ReadView view(Collection<Index> indexes);

  /**
   * Up to so many rows, spread evenly over the whole table, and so all of a small one. Each costs a
   * page's read at most. A table that has not changed gives the same rows again.
   */
  List<Row> sample(Table table, int rows);

  /** Computes one aggregate over a scan's rows. */
  <R> @Nullable R aggregate(Scan scan, Aggregate<R> aggregate);

  /** Computes several aggregates in one pass. */
  Group aggregate(Scan scan, List<? extends Aggregate<?>> aggregates);

  /**
   * Computes aggregates for each set of rows that agree in {@code by}, and returns the groups in no
   * set order. Without such columns there is always one group. Fails with
   * {@link SqlState#LIMIT_EXCEEDED} if they need more than {@code belfry.scan_group_memory}.
   */
  List<Group> group(
      Scan scan, List<? extends Column<?>> by, List<? extends Aggregate<?>> aggregates);

  /** Runs a scan, discards its rows, and tells what it did. */
  Explanation explain(Scan scan);

  /** About how many index entries a scan would read, without running it. */
  long estimate(Scan scan);

  /** One row with an index's entries, height, leaves and bytes. */
  Report statistics(Index index);

  /**
   * Verifies an index's order, high keys, links and checksums, and its entries against the table.
   * Returns a line for each fault, up to 100, so nothing if the index is sound.
   */
  List<String> check(Index index);

  /** The retained channels and feeds, by name. */
  List<Channel> channels();

  /** The retained channel or feed of this name, if there is one. */
  Optional<Channel> findChannel(String name);

  /**
   * The position of the last notification that a retained channel had when this transaction's reads
   * were committed; listening from it gives exactly what they do not show. Fails with
   * {@link SqlState#UNKNOWN_OBJECT}, or with {@link SqlState#WRONG_STATE} if it retains nothing.
   */
  long lastPosition(String channel);

  /** The stored position, if there is one. Fails for a channel as {@link #lastPosition} does. */
  OptionalLong position(Bookmark bookmark);

  /**
   * A row for each retained channel and feed: {@code channel}, {@code table}, {@code retention},
   * {@code first_position} (null if it is empty), {@code last_position}, {@code notifications} and
   * {@code bytes}.
   */
  Report describeChannels();

  /**
   * A row for each stored position: {@code channel}, {@code name}, {@code position}, how many
   * notifications it is {@code behind}, and how many of those are {@code lost} to retention. An
   * external bookmark has only a name and a position.
   */
  Report describeBookmarks();

  /** Ends the transaction and closes its cursors. May be called again. */
  @Override
  void close();
}
