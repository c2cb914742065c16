package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.commit.BulkTree;
import dev.belfry.engine.commit.Version;
import dev.belfry.engine.retain.ChannelTree;
import dev.belfry.engine.scan.ScanTarget;
import dev.belfry.engine.stage.OverlayTree;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Tree;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One database as of one version, with a transaction's own changes. Unchanging until closed. */
final class View implements AutoCloseable {
  private final Version version;
  private final long databaseId;
  private final Pending pending;

  /** Takes over a hold on {@code version}. */
  View(Version version, long databaseId, Pending pending) {
    this.version = version;
    this.databaseId = databaseId;
    this.pending = pending;
    if (!pending.bulkTrees().isEmpty()) {
      pending.bulkTrees().values().forEach(BulkTree::retain);
    }
  }

  /** The tables, by name. */
  Collection<TableEntry> tables() {
    Map<String, TableEntry> all = new TreeMap<>(committedTables());
    pending.tables().forEach((name, own) -> all.compute(name, (key, old) -> own.orElse(null)));
    return all.values();
  }

  @Nullable
  TableEntry findTable(String name) {
    Optional<TableEntry> own = pending.tables().get(name);
    return own == null ? committedTables().get(name) : own.orElse(null);
  }

  TableEntry table(String name) {
    TableEntry table = findTable(name);
    if (table == null) {
      throw new BelfryException(SqlState.UNKNOWN_TABLE, "there is no table \"%s\"".formatted(name));
    }
    return table;
  }

  Optional<Index> findIndex(String name) {
    return tables().stream()
        .flatMap(table -> table.allIndexes().stream())
        .filter(index -> index.name().equals(name))
        .findAny();
  }

  Channels channels() {
    return version.catalog().database(databaseId).channels().with(pending.channels());
  }

  /** A transaction's own notifications are not in it, since they have no positions yet. */
  ChannelTree channel(ChannelEntry channel) {
    return version.channel(channel);
  }

  Tree tree(long treeId) {
    if (pending.isEmpty()) {
      return version.tree(treeId);
    }
    BulkTree built = pending.bulkTrees().get(treeId);
    return OverlayTree.of(
        built == null ? version.tree(treeId) : built.tree(), pending.changesTo(treeId));
  }

  @Nullable
  StoredRow row(TableEntry table, byte[] key) {
    byte[] value = tree(table.treeId()).get(key);
    return value == null ? null : new StoredRow(table.layout(), key, value);
  }

  /** The trees that a scan of this index reads. */
  ScanTarget target(Index index) {
    TableEntry table = table(index.table().name());
    Tree rows = tree(table.treeId());
    if (index.isPrimary()) {
      return new ScanTarget(table.layout(), rows, null, rows);
    }
    IndexEntry secondary = table.index(index.name());
    return new ScanTarget(table.layout(), rows, secondary.layout(), tree(secondary.treeId()));
  }

  @Override
  public void close() {
    if (!pending.bulkTrees().isEmpty()) {
      pending.bulkTrees().values().forEach(BulkTree::close);
    }
    version.close();
  }

  private Map<String, TableEntry> committedTables() {
    return version.catalog().database(databaseId).tables();
  }
}
