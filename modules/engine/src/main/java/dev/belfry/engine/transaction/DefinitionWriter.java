package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.SequenceEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The definition changes of {@link dev.belfry.api.WriteTransaction}. After a failure the caller
 * goes back to a {@linkplain Workspace#mark mark}.
 */
public final class DefinitionWriter {
  private final Workspace workspace;

  private final RelationNames names;

  public DefinitionWriter(Workspace workspace) {
    this.names = new RelationNames(workspace);
    this.workspace = workspace;
  }

  public void create(Table table) {
    long schemaOid = names.holdSchema(table.schema());
    names.claim(table.schema(), table.name());
    names.claim(table.schema(), table.primaryIndex().name());
    holdTypesOf(table.allColumns());
    TableEntry created =
        TableEntry.create(table, schemaOid, workspace.caller.user(), workspace.objectIds());
    stage(created.key(), null, created);
    redefine(created, withSequences(created));
  }

  public void create(Index index) {
    names.checkFree(index.table().schema(), index.name());
    TableEntry table = exclusive(index.table());
    names.claim(index.table().schema(), index.name());
    IndexEntry added = IndexEntry.create(index, table.layout(), workspace.objectIds());
    redefine(table, table.withIndex(added));
    new TreeFiller(workspace).fillIndex(table, added);
  }

  public void drop(Table definition) {
    TableEntry table = exclusive(definition);
    List<String> feeds = workspace.channels().feedsOf(table.key());
    if (!feeds.isEmpty()) {
      throw new BelfryException(
          SqlState.DEPENDENT_OBJECTS,
          "cannot drop table \"%s\": channel \"%s\" is its feed. Drop the channel first."
              .formatted(table.name(), feeds.get(0)));
    }
    table.allIndexes().forEach(this::lockNameOf);
    stage(table.key(), table, null);
    new ObjectWriter(workspace).dropPartsOf(table.oids(), CatalogObject.TABLE, table.name());
  }

  public void drop(Index index) {
    if (index.isPrimary()) {
      throw new BelfryException(
          SqlState.DEPENDENT_OBJECTS,
          "index \"%s\" holds the rows of table \"%s\". Drop the table instead."
              .formatted(index.name(), index.table().name()));
    }
    TableEntry table = exclusive(index.table());
    lockNameOf(index);
    IndexEntry dropped = table.index(index.name());
    redefine(table, table.withoutIndex(dropped));
    new ObjectWriter(workspace)
        .dropPartsOf(List.of(dropped.oid()), CatalogObject.INDEX, index.name());
  }

  /** Waits for a table's writers, and keeps new ones waiting. */
  public void hold(Table table) {
    var unused = exclusive(table);
  }

  public void truncate(Table definition) {
    TableEntry table = exclusive(definition);
    redefine(table, table.withNewTrees(workspace.objectIds()));
    FeedWriter feeds = workspace.feedsOf(table);
    if (feeds != null) {
      feeds.truncated();
    }
  }

  public void create(Channel channel) {
    checkChannelFree(channel.name());
    workspace.locker.lockChannel(channel.name());
    checkChannelFree(channel.name());
    channel
        .table()
        .ifPresent(table -> checkHoldsRows(workspace.lockTable(table, LockMode.EXCLUSIVE)));
    workspace.stage.set(workspace
        .stage
        .pending()
        .withChannel(
            channel.name(),
            ChannelEntry.create(channel, workspace.caller.user(), workspace.objectIds())));
  }

  public void alter(Channel wanted) {
    workspace.locker.lockChannel(wanted.name());
    ChannelEntry entry = workspace.channels().get(wanted.name());
    if (entry.channel().isRetained() != wanted.isRetained()) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "the retention of channel \"%s\" cannot change to or from none. Drop it and create it again."
              .formatted(wanted.name()));
    }
    ChannelEntry altered = entry.retaining(wanted.retention());
    workspace.stage.set(workspace.stage.pending().withChannel(wanted.name(), altered));
  }

  public void drop(Channel channel) {
    String name = channel.name();
    workspace.locker.lockChannel(name);
    Optional<String> table = workspace.channels().get(name).channel().table();
    if (table.isPresent()) {
      workspace.locker.lockName(table.get(), LockMode.EXCLUSIVE);
      workspace.feedWriter(List.of(name)).dropped();
    }
    workspace.stage.set(workspace.stage.pending().withChannel(name, null));
  }

  public Table rename(Table definition, String schema, String name) {
    TableEntry table = exclusive(definition);
    long schemaOid = names.holdSchema(schema);
    Table renamed = move(table, schemaOid, schema, name);
    if (schemaOid != table.schemaOid()) {
      SequenceWriter sequences = new SequenceWriter(workspace);
      for (CatalogObject owned : sequences.ownedBy(table)) {
        sequences.alter(
            owned.oid(), SequenceEntry.of(owned).definition().named(schemaOid, owned.name()), null);
      }
    }
    if (renamed.primaryKey().isEmpty()) {
      resetPrimaryName(renamed);
    }
    return exclusive(renamed).table();
  }

  public void rename(Index index, String name) {
    TableEntry table = exclusive(index.table());
    Table old = table.table();
    names.claim(old.schema(), name);
    if (index.isPrimary()) {
      lockNameOf(old.primaryIndex());
      Table renamed = old.toBuilder().primaryKeyName(name).build();
      redefine(table, table.redefinedAs(renamed, table.layout().slots()));
    } else {
      lockNameOf(index);
      redefine(table, table.renaming(table.index(index.name()), name));
    }
  }

  void setOwner(Table definition, String user) {
    TableEntry table = exclusive(definition);
    redefine(table, table.belongingTo(table.schemaOid(), user));
    for (CatalogObject owned : new SequenceWriter(workspace).ownedBy(table)) {
      new ObjectWriter(workspace).setOwner(owned.oid(), user);
    }
  }

  /** Gives a table that is held another look-up name. */
  Table move(TableEntry table, long schemaOid, String schema, String name) {
    Table old = table.table();
    names.claim(schema, name);
    if (!schema.equals(old.schema())) {
      for (Index index : table.allIndexes()) {
        lockNameOf(index);
        names.claim(schema, index.name());
      }
    }
    TableEntry moved = table
        .belongingTo(schemaOid, table.owner())
        .redefinedAs(old.toBuilder().named(schema, name).build(), table.layout().slots());
    stage(table.key(), null, null);
    stage(moved.key(), null, moved);
    for (String feed : workspace.channels().feedsOf(table.key())) {
      workspace.locker.lockChannel(feed);
      ChannelEntry following = workspace.channels().get(feed).following(moved.table());
      workspace.stage.set(workspace.stage.pending().withChannel(feed, following));
    }
    return announce(moved.key(), false, false);
  }

  /** SQL does not show the primary index of a table without a key, so it keeps no name of note. */
  void resetPrimaryName(Table keyless) {
    String usual = Table.builder(keyless.name()).build().primaryIndex().name();
    if (names.isFree(keyless.schema(), usual)) {
      rename(keyless.primaryIndex(), usual);
    }
  }

  /** Gives each serial column that lacks a sequence one of its own. */
  TableEntry withSequences(TableEntry table) {
    TableEntry numbered = table;
    for (Column<?> column : table.table().allColumns()) {
      if (column.isSerial() && table.sequenceOf(column) == 0) {
        numbered =
            numbered.numbering(column, new SequenceWriter(workspace).createFor(table, column));
      }
    }
    return numbered;
  }

  void holdTypesOf(List<Column<?>> columns) {
    TableEntry.typesOf(columns)
        .forEach(oid -> new ObjectWriter(workspace).lock(oid, ObjectLock.USE));
  }

  /**
   * Tells a table's feeds of its new definition, which is returned, and of what that has made of
   * its rows.
   */
  Table announce(String key, boolean rowsChanged, boolean keysChanged) {
    try (View view = workspace.newest()) {
      TableEntry altered = view.table(key);
      FeedWriter feeds = workspace.feedsOf(altered);
      if (feeds == null) {
        return altered.table();
      }
      feeds.altered(altered.layout());
      if (keysChanged) {
        feeds.truncated();
      }
      try (EntrySource rows = new TreeSource(view.rows(altered))) {
        while (rowsChanged && rows.next()) {
          workspace.caller.statement().check();
          StoredRow row = new StoredRow(altered.layout(), rows.key(), rows.value());
          feeds.replaced(keysChanged ? null : row, row);
        }
      }
      return altered.table();
    }
  }

  private void checkHoldsRows(TableEntry table) {
    String kind = CatalogObject.PARTITIONING;
    if (!ObjectReader.ofNewest(workspace).named(kind, table.oid(), kind).isEmpty()) {
      throw new BelfryException(
          SqlState.NOT_SUPPORTED,
          "a feed of partitioned table \"%s\" is not supported. Give each partition one."
              .formatted(table.name()));
    }
  }

  private void checkChannelFree(String name) {
    if (workspace.channels().find(name) != null) {
      throw new BelfryException(
          SqlState.DUPLICATE_OBJECT, "channel \"%s\" already exists".formatted(name));
    }
  }

  TableEntry exclusive(Table table) {
    return workspace.lockTable(table.lookupName(), LockMode.EXCLUSIVE);
  }

  void redefine(TableEntry before, TableEntry after) {
    stage(before.key(), before, after);
  }

  private void lockNameOf(Index index) {
    names.lock(index.table().schema(), index.name());
  }

  private void stage(String key, @Nullable TableEntry before, @Nullable TableEntry after) {
    workspace.stage.set(workspace.stage.pending().redefining(key, before, after));
  }
}
