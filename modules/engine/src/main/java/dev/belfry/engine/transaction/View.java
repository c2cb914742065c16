package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.LookupNames;
import dev.belfry.engine.catalog.ObjectRows;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.retain.ChannelTree;
import dev.belfry.scan.ScanTarget;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One database as of one version, with a transaction's own changes. Unchanging while in use. */
class View implements AutoCloseable {
  final Version version;
  final long databaseId;
  final StagedChanges pending;
  private boolean kept;

  /** Takes over a hold on {@code version}. */
  View(Version version, long databaseId, StagedChanges pending) {
    this.version = version;
    this.databaseId = databaseId;
    this.pending = pending;
  }

  /** Keeps it readable while the transaction goes on, which may spill or roll back. */
  final void keep() {
    kept = !pending.isEmpty() || !pending.standIns().isEmpty();
    if (kept) {
      pending.retainTrees();
    }
  }

  /** The tables, by name. */
  final Collection<TableEntry> tables() {
    Map<String, TableEntry> all = new TreeMap<>(committedTables());
    pending.tables().forEach((name, own) -> all.compute(name, (key, old) -> own.orElse(null)));
    return all.values();
  }

  final @Nullable TableEntry findTable(String name) {
    Optional<TableEntry> own = pending.tables().get(name);
    return own == null ? committedTable(name) : own.orElse(null);
  }

  final TableEntry table(String name) {
    TableEntry table = findTable(name);
    if (table == null) {
      throw new BelfryException(
          SqlState.UNKNOWN_TABLE, "there is no table \"%s\"".formatted(LookupNames.shown(name)));
    }
    return table;
  }

  final Optional<Index> findIndex(String name) {
    Stream<String> candidates =
        Stream.concat(committedTablesWithIndex(name), pending.ownTables().withIndex(name));
    return candidates
        .map(this::findTable)
        .flatMap(table -> table == null ? Stream.empty() : table.allIndexes().stream())
        .filter(index -> index.lookupName().equals(name))
        .findAny();
  }

  final List<CatalogObject> objects() {
    return ObjectRows.describe(definitions(), tables(), channels(), pending.objects());
  }

  /** The committed database whose defined objects it sees. */
  DatabaseEntry definitions() {
    return Catalog.of(version).database(databaseId);
  }

  final Channels channels() {
    return Catalog.of(version).database(databaseId).channels().with(pending.channels());
  }

  /** A transaction's own notifications are not in it, since they have no positions yet. */
  final ChannelTree channel(ChannelEntry channel) {
    return ChannelTree.of(version, channel);
  }

  final Tree rows(TableEntry table) {
    Tree base = baseOf(table);
    return pending.isEmpty() ? base : withOwn(base, StagedTree.rows(table));
  }

  final Tree entries(TableEntry table, IndexEntry index) {
    return withOwn(baseOf(table, index), StagedTree.entries(index));
  }

  /** The key of the entry that has a unique index's key; null if none has. */
  final byte @Nullable [] entryWith(TableEntry table, IndexEntry index, byte[] uniqueKey) {
    return pending.changesTo(StagedTree.entries(index)).entryWith(uniqueKey, baseOf(table, index));
  }

  /** A tree that belongs to no table. */
  final Tree tree(long treeId) {
    return withOwn(version.tree(treeId), StagedTree.of(StagedTree.Kind.ENTRIES, treeId));
  }

  final @Nullable StoredRow row(TableEntry table, byte[] key) {
    Change own = pending.isEmpty()
        ? null
        : pending.changesTo(StagedTree.rows(table)).find(key, RowEncoder.UNCOMMITTED);
    byte[] value = own == null ? baseOf(table).get(key) : own.value();
    return value == null ? null : new StoredRow(table.layout(), key, value);
  }

  /** The trees that a scan of this index reads. */
  final ScanTarget target(Index index) {
    TableEntry table = table(index.table().lookupName());
    Tree rows = rows(table);
    if (index.isPrimary()) {
      return new ScanTarget(table.layout(), rows, null, rows);
    }
    IndexEntry secondary = table.index(index.name());
    return new ScanTarget(table.layout(), rows, secondary.layout(), entries(table, secondary));
  }

  /** Whether a {@linkplain StandIns stand-in} must be built before this index can be read. */
  boolean lacks(Index index) {
    return false;
  }

  @Override
  public final void close() {
    if (kept) {
      pending.releaseTrees();
    }
    version.close();
  }

  /** The names of the committed tables that may have this index. */
  Stream<String> committedTablesWithIndex(String index) {
    return Stream.ofNullable(
        Catalog.of(version).database(databaseId).tableOfIndex().get(index));
  }

  /** The same for the OID of a table or an index. */
  final Stream<String> committedTablesWithOid(long oid) {
    return Stream.of(definitions(), Catalog.of(version).database(databaseId))
        .flatMap(database -> Stream.ofNullable(database.tableOfOid().get(oid)));
  }

  Map<String, TableEntry> committedTables() {
    return Catalog.of(version).database(databaseId).tables();
  }

  @Nullable
  TableEntry committedTable(String name) {
    return committedTables().get(name);
  }

  /** The tree that the transaction's changes to a table's rows lie on. */
  Tree baseOf(TableEntry table) {
    return builtOrCommitted(table.treeId());
  }

  Tree baseOf(TableEntry table, IndexEntry index) {
    return builtOrCommitted(index.treeId());
  }

  private Tree builtOrCommitted(long treeId) {
    BulkTree built = pending.bulkTrees().isEmpty() ? null : pending.bulkTrees().get(treeId);
    return built == null ? version.tree(treeId) : built.tree();
  }

  private Tree withOwn(Tree base, StagedTree own) {
    return pending.changesTo(own).over(base, own.ownStamp());
  }
}
