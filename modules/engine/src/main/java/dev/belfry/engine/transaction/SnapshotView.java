package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Version;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a REPEATABLE READ transaction that may write sees: its snapshot's rows under the newest
 * definitions. Its changes are staged for the newest trees, which the snapshot may not have. It
 * then reads the snapshot's tree of the same table or index, or else a {@linkplain StandIns
 * stand-in}.
 *
 * <p>A table keeps the snapshot's definition if the snapshot's rows cannot be read under the
 * newest.
 */
final class SnapshotView extends View {
  private final Catalog newest;

  SnapshotView(Version snapshot, Catalog newest, long databaseId, StagedChanges pending) {
    super(snapshot, databaseId, pending);
    this.newest = newest;
  }

  /** The definition under which the snapshot's rows were written. */
  @Nullable
  TableEntry inSnapshot(String name) {
    return super.committedTables().get(name);
  }

  /**
   * The same for a table that may have been renamed; null unless its rows can be read as they are.
   */
  private @Nullable TableEntry inSnapshot(TableEntry table) {
    TableEntry seen = entryOf(table, Catalog.of(version));
    return seen != null
            && seen.layout().slots().generation() == table.layout().slots().generation()
            && seen.layout().hasRowId() == table.layout().hasRowId()
        ? seen
        : null;
  }

  private @Nullable TableEntry entryOf(TableEntry table, Catalog catalog) {
    DatabaseEntry database = catalog.database(databaseId);
    String key = database.tableOfOid().get(table.oid());
    return key == null ? null : database.tables().get(key);
  }

  /** Whether the rows that it sees may be others than the newest. */
  boolean isBehind(TableEntry table) {
    TableEntry committed = entryOf(table, newest);
    return pending.standIns().containsKey(table.treeId())
        || (committed != null && committed.treeId() == table.treeId());
  }

  /** Whether {@code later} is the same table, and a row of {@code earlier} lacks nothing in it. */
  static boolean continues(TableEntry earlier, TableEntry later) {
    Table table = later.table();
    return earlier.oid() == later.oid()
        && earlier.layout().slots().generation() == later.layout().slots().generation()
        && IntStream.range(0, table.allColumns().size())
            .filter(position -> earlier.table().numbered(table.number(position)).isEmpty())
            .noneMatch(
                added -> ColumnWriter.isWrittenIntoOldRows(table.allColumns().get(added)));
  }

  @Override
  DatabaseEntry definitions() {
    return newest.database(databaseId);
  }

  @Override
  boolean lacks(Index index) {
    TableEntry table = table(index.table().lookupName());
    return !index.isPrimary() && find(table, table.index(index.name())) == null;
  }

  @Override
  Stream<String> committedTablesWithIndex(String index) {
    return Stream.concat(
        super.committedTablesWithIndex(index),
        Stream.ofNullable(newest.database(databaseId).tableOfIndex().get(index)));
  }

  @Override
  Map<String, TableEntry> committedTables() {
    Map<String, TableEntry> all = new HashMap<>(super.committedTables());
    newestTables().keySet().forEach(name -> all.put(name, requireNonNull(committedTable(name))));
    return all;
  }

  @Override
  @Nullable
  TableEntry committedTable(String name) {
    TableEntry seen = inSnapshot(name);
    TableEntry latest = newestTables().get(name);
    if (seen == null || seen == latest) {
      return latest;
    }
    boolean readable = latest != null
        && (pending.standIns().containsKey(latest.treeId())
            || (continues(seen, latest)
                && seen.layout().hasRowId() == latest.layout().hasRowId()));
    return readable ? latest : seen;
  }

  @Override
  Tree baseOf(TableEntry table) {
    BulkTree standIn = pending.standIns().get(table.treeId());
    if (standIn != null) {
      return standIn.tree();
    }
    TableEntry seen = inSnapshot(table);
    return seen != null && isBehind(table) ? version.tree(seen.treeId()) : super.baseOf(table);
  }

  @Override
  Tree baseOf(TableEntry table, IndexEntry index) {
    return requireNonNull(find(table, index));
  }

  private @Nullable Tree find(TableEntry table, IndexEntry index) {
    BulkTree standIn = pending.standIns().get(index.treeId());
    if (standIn != null) {
      return standIn.tree();
    }
    if (!isBehind(table)) {
      return super.baseOf(table, index);
    }
    TableEntry seen = inSnapshot(table);
    // What the transaction wrote before it built an index is not staged for that index.
    boolean ownIndex = pending.bulkTrees().containsKey(index.treeId());
    if (seen == null || ownIndex || pending.standIns().containsKey(table.treeId())) {
      return null;
    }
    return seen.indexes().stream()
        .filter(candidate -> candidate.index().equals(index.index()))
        .map(same -> version.tree(same.treeId()))
        .findAny()
        .orElse(null);
  }

  private Map<String, TableEntry> newestTables() {
    return newest.database(databaseId).tables();
  }
}
