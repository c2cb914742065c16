package dev.belfry.engine.transaction;

import dev.belfry.api.Column;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Store;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.Keys;
import dev.belfry.storage.sort.MergedSource;
import dev.belfry.storage.sort.Sorter;
import dev.belfry.storage.sort.TreeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table, which the transaction holds exclusively, new trees made from rows in any order.
 * Rows that arrive in key order go straight into the new tree and are never sorted.
 */
final class TableRebuild implements AutoCloseable {
  private final Workspace workspace;
  private final TableEntry before;
  private final TableEntry after;
  private final boolean keepsOldRows;
  private final Sorter unordered;
  private final byte[] lastKey = new byte[Store.MAX_KEY_BYTES];
  private int lastKeyLength;

  /** Null if the result is to be merged or small, so that building as rows come gains nothing. */
  private final BulkTree.@Nullable Builder ordered;

  private TableRebuild(
      Workspace workspace,
      TableEntry before,
      TableEntry after,
      boolean keepsOldRows,
      boolean buildsAsRowsCome) {
    this.workspace = workspace;
    this.before = before;
    this.after = after.withNewTrees(workspace.objectIds());
    this.keepsOldRows = keepsOldRows;
    this.unordered = workspace.newSorter();
    this.ordered = buildsAsRowsCome ? workspace.storage().newTree() : null;
  }

  /** Adds many rows to those that the table has. */
  static TableRebuild adding(Workspace workspace, TableEntry table) {
    boolean empty = rowsOf(workspace, table) == 0;
    return new TableRebuild(workspace, table, table, !empty, empty);
  }

  /** Replaces all rows by as many of a new definition. */
  static TableRebuild replacing(Workspace workspace, TableEntry before, TableEntry after) {
    boolean large = rowsOf(workspace, before) > TreeFiller.MAX_STAGED_ENTRIES;
    return new TableRebuild(workspace, before, after, false, large);
  }

  /** Adds the table's rows in the new definition, which has the old columns and perhaps more. */
  void addOldRows(RowEncoder encoder) {
    try (View view = workspace.newest()) {
      encoder.convert(view.rows(before), before, after, this::add);
    }
    // A serial number is drawn for each row that exists now, so those become the transaction's own.
    boolean numbersRows = after.table().columns().stream()
        .skip(before.table().columns().size())
        .anyMatch(Column::isSerial);
    if (workspace.isBehind(before) && !numbersRows) {
      new StandIns(workspace).buildRows(before, after, encoder);
    }
  }

  void add(EntryBuffer row) {
    add(row.bytes(), row.keyLength(), row.valueLength());
  }

  void add(StoredRow row) {
    byte[] entry = Arrays.copyOf(row.key(), row.key().length + row.value().length);
    System.arraycopy(row.value(), 0, entry, row.key().length, row.value().length);
    add(entry, row.key().length, row.value().length);
  }

  private void add(byte[] entry, int keyLength, int valueLength) {
    if (ordered != null
        && unordered.count() == 0
        && Keys.compare(entry, 0, keyLength, lastKey, 0, lastKeyLength) > 0) {
      ordered.add(entry, 0, keyLength, valueLength);
      System.arraycopy(entry, 0, lastKey, 0, keyLength);
      lastKeyLength = keyLength;
    } else {
      unordered.add(entry, 0, keyLength, valueLength);
    }
  }

  /** Builds the table's tree and those of its indexes, and stages the new definition. */
  void finish() {
    TreeFiller filler = new TreeFiller(workspace);
    if (ordered != null && unordered.count() == 0) {
      workspace.stage(after.treeId(), ordered.finish());
    } else {
      mergeRows(filler);
    }
    unordered.close();
    workspace.stage(workspace.pending().redefining(before.name(), before, after));
    for (IndexEntry index : after.indexes()) {
      filler.fillIndex(after, index);
    }
  }

  private void mergeRows(TreeFiller filler) {
    try (View view = workspace.newest();
        BulkTree firstRows = ordered == null ? null : ordered.finish()) {
      List<EntrySource> sources = new ArrayList<>(List.of(unordered.sorted()));
      if (firstRows != null) {
        sources.add(new TreeSource(firstRows.tree()));
      }
      if (keepsOldRows) {
        sources.add(new TreeSource(view.rows(before)));
      }
      boolean small = sources.size() == 1 && filler.mayStage(before, unordered);
      try (EntrySource rows = MergedSource.of(sources)) {
        filler.fill(StagedTree.rows(after), after.layout(), rows, small);
      }
    }
  }

  @Override
  public void close() {
    try (unordered) {
      if (ordered != null) {
        ordered.close();
      }
    }
  }

  static long rowsOf(Workspace workspace, TableEntry table) {
    try (View view = workspace.newest()) {
      return view.rows(table).size();
    }
  }
}
