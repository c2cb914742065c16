package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.sort.EntrySource;
import dev.belfry.engine.sort.TreeSource;
import dev.belfry.spi.codec.StoredRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The definition changes of {@link dev.belfry.api.WriteTransaction}. After a failure the caller
 * goes back to a {@linkplain Workspace#mark mark}.
 */
public final class Definer {
  private final Workspace workspace;

  public Definer(Workspace workspace) {
    this.workspace = workspace;
  }

  public void create(Table table) {
    claimName(table.name());
    claimName(table.primaryIndex().name());
    redefine(table.name(), null, TableEntry.create(table, workspace.objectIds()));
  }

  public void create(Index index) {
    checkNameFree(index.name());
    TableEntry table = exclusive(index.table());
    claimName(index.name());
    IndexEntry added = IndexEntry.of(workspace.objectIds().next(), index, table.table());
    redefine(table.name(), table, table.withIndex(added));
    new TreeFiller(workspace).fillIndex(table, added);
  }

  public void drop(Table definition) {
    TableEntry table = exclusive(definition);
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
  }

  public Table addColumn(Table definition, Column<?> column) {
    TableEntry table = exclusive(definition);
    Table old = table.table();
    Table wider = Table.builder(old.name())
        .columns(old.columns())
        .columns(column)
        .primaryKey(old.primaryKey())
        .build();
    TableEntry widened = table.redefinedAs(wider, workspace.objectIds());
    // Old rows read a constant default as they are; any other must be written into each, or fail.
    boolean computed = column.isSerial() || column.defaultsToNow();
    if (computed || (!column.isNullable() && column.defaultValue().isEmpty())) {
      rewrite(table, widened);
    } else {
      redefine(table.name(), table, widened);
    }
    return wider;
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
    rewrite(table, table.redefinedAs(keyed, workspace.objectIds()));
    return keyed;
  }

  private void rewrite(TableEntry before, TableEntry after) {
    RowEncoder encoder = new RowEncoder(workspace);
    try (TableRebuild rebuild = TableRebuild.replacing(workspace, before, after)) {
      try (View view = workspace.newest();
          EntrySource rows = new TreeSource(view.tree(before.treeId()))) {
        while (rows.next()) {
          workspace.caller.statement().check();
          StoredRow row = new StoredRow(before.layout(), rows.key(), rows.value());
          rebuild.add(encoder.fill(after, row));
        }
      }
      rebuild.finish();
    }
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
    workspace.stage(workspace.pending().redefining(name, before, after));
  }
}
