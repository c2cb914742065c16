package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.ObjectRows;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The definition changes of {@link dev.belfry.api.WriteTransaction}. After a failure the caller
 * goes back to a {@linkplain Workspace#mark mark}.
 */
public final class DefinitionWriter {
  private final Workspace workspace;

  public DefinitionWriter(Workspace workspace) {
    this.workspace = workspace;
  }

  public void create(Table table) {
    claimName(table.name());
    claimName(table.primaryIndex().name());
    holdTypesOf(table.columns());
    redefine(
        table.name(),
        null,
        TableEntry.create(table, workspace.caller.user(), workspace.objectIds()));
  }

  public void create(Index index) {
    checkNameFree(index.name());
    TableEntry table = exclusive(index.table());
    claimName(index.name());
    IndexEntry added = IndexEntry.create(index, table.table(), workspace.objectIds());
    redefine(table.name(), table, table.withIndex(added));
    new TreeFiller(workspace).fillIndex(table, added);
  }

  public void drop(Table definition) {
    TableEntry table = exclusive(definition);
    List<String> feeds = workspace.channels().feedsOf(table.name());
    if (!feeds.isEmpty()) {
      throw new BelfryException(
          SqlState.DEPENDENT_OBJECTS,
          "cannot drop table \"%s\": channel \"%s\" is its feed. Drop the channel first."
              .formatted(table.name(), feeds.get(0)));
    }
    new ObjectWriter(workspace).checkDroppable(table.oid(), ObjectRows.TABLE, table.name());
    table.allIndexes().forEach(this::lockNameOf);
    redefine(table.name(), table, null);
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
    redefine(table.name(), table, table.withoutIndex(table.index(index.name())));
  }

  public void truncate(Table definition) {
    TableEntry table = exclusive(definition);
    redefine(table.name(), table, table.withNewTrees(workspace.objectIds()));
    FeedWriter feeds = workspace.feedsOf(table);
    if (feeds != null) {
      feeds.truncated();
    }
  }

  public void create(Channel channel) {
    checkChannelFree(channel.name());
    workspace.locker.lockChannel(channel.name());
    checkChannelFree(channel.name());
    channel.table().ifPresent(table -> workspace.lockTable(table, LockMode.EXCLUSIVE));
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

  public Table addColumn(Table definition, Column<?> column, ZonedDateTime now) {
    TableEntry table = exclusive(definition);
    Table old = table.table();
    holdTypesOf(List.of(column));
    Table wider = Table.builder(old.name())
        .columns(old.columns())
        .columns(column)
        .primaryKey(old.primaryKey())
        .build();
    TableEntry widened = table.redefinedAs(wider, workspace.objectIds());
    if (isWrittenIntoOldRows(column)) {
      rewrite(table, widened, new RowEncoder(workspace, now));
    } else {
      redefine(table.name(), table, widened);
    }
    announce(widened, isComputed(column) || column.defaultValue().isPresent(), false);
    return wider;
  }

  public Table convertColumn(Table definition, Column<?> column, UnaryOperator<Object> conversion) {
    TableEntry table = exclusive(definition);
    Table old = table.table();
    int position = old.position(column);
    holdTypesOf(List.of(column));
    if (table.allIndexes().stream()
        .flatMap(index -> index.keys().stream())
        .anyMatch(key -> key.column().name().equals(column.name()))) {
      var unused = column.asc(); // fails if it can no longer be a key
    }
    List<Column<?>> columns = new ArrayList<>(old.columns());
    boolean isKey = old.primaryKey().contains(columns.set(position, column));
    Table converted =
        Table.builder(old.name()).columns(columns).primaryKey(old.primaryKey()).build();
    rewrite(
        table,
        table.redefinedAs(converted, workspace.objectIds()),
        new RowEncoder(workspace)
            .converting(position, value -> column.fit(conversion.apply(value))));
    announce(table, true, isKey);
    return converted;
  }

  private void holdTypesOf(List<Column<?>> columns) {
    TableEntry.typesOf(columns)
        .forEach(oid -> new ObjectWriter(workspace).lock(oid, ObjectLock.USE));
  }

  /** Old rows read a constant default as they are; any other must be written into each, or fail. */
  static boolean isWrittenIntoOldRows(Column<?> added) {
    return isComputed(added) || (!added.isNullable() && added.defaultValue().isEmpty());
  }

  private static boolean isComputed(Column<?> column) {
    return column.isSerial() || column.defaultsToNow();
  }

  public Table addPrimaryKey(Table definition, List<? extends Column<?>> key) {
    TableEntry table = exclusive(definition);
    Table old = table.table();
    if (!old.primaryKey().isEmpty() || key.isEmpty()) {
      throw new BelfryException(
          SqlState.INVALID_DEFINITION,
          key.isEmpty()
              ? "a primary key needs a column"
              : "table \"%s\" already has a primary key".formatted(old.name()));
    }
    Table keyed =
        Table.builder(old.name()).columns(old.columns()).primaryKey(key).build();
    rewrite(table, table.redefinedAs(keyed, workspace.objectIds()), new RowEncoder(workspace));
    announce(table, true, true);
    return keyed;
  }

  /** Tells a table's feeds of its new definition, and of what that has made of its rows. */
  private void announce(TableEntry table, boolean rowsChanged, boolean keysChanged) {
    FeedWriter feeds = workspace.feedsOf(table);
    if (feeds == null) {
      return;
    }
    try (View view = workspace.newest()) {
      TableEntry altered = view.table(table.name());
      feeds.altered(altered.table());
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
    }
  }

  private void checkChannelFree(String name) {
    if (workspace.channels().find(name) != null) {
      throw new BelfryException(
          SqlState.DUPLICATE_OBJECT, "channel \"%s\" already exists".formatted(name));
    }
  }

  private void rewrite(TableEntry before, TableEntry after, RowEncoder encoder) {
    new TableRebuild(workspace, before, after).convert(encoder);
  }

  private TableEntry exclusive(Table table) {
    return workspace.lockTable(table.name(), LockMode.EXCLUSIVE);
  }

  private void lockNameOf(Index index) {
    workspace.locker.lockName(index.name(), LockMode.EXCLUSIVE);
  }

  /** The first check spares a doomed creation the wait for the existing table's writers. */
  private void claimName(String name) {
    checkNameFree(name);
    workspace.locker.lockName(name, LockMode.EXCLUSIVE);
    checkNameFree(name);
  }

  private void checkNameFree(String name) {
    try (View view = workspace.newest()) {
      boolean isTable = view.findTable(name) != null;
      if (isTable || view.findIndex(name).isPresent()) {
        throw new BelfryException(
            SqlState.DUPLICATE_TABLE,
            "%s \"%s\" already exists".formatted(isTable ? "table" : "index", name));
      }
    }
  }

  private void redefine(String name, @Nullable TableEntry before, @Nullable TableEntry after) {
    workspace.stage.set(workspace.stage.pending().redefining(name, before, after));
  }
}
