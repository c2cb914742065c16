package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.MergedSource;
import dev.belfry.storage.sort.TreeSource;
import java.util.List;

/**
 * Gives a table, which the transaction holds exclusively, new trees made from rows in any order.
 */
final class TableRebuild {
  private final Workspace workspace;
  private final TableEntry before;
  private final TableEntry after;

  TableRebuild(Workspace workspace, TableEntry before, TableEntry after) {
    this.workspace = workspace;
    this.before = before;
    this.after = after.withNewTrees(workspace.objectIds());
  }

  /** Adds many rows to those that the table has, and closes their sorter. */
  void add(RowSorter rows) {
    finish(rows, rowsOf(workspace, before) > 0);
  }

  /** Rewrites the rows in the new definition. */
  void convert(RowEncoder encoder) {
    boolean large = rowsOf(workspace, before) > TreeFiller.MAX_STAGED_ENTRIES;
    // A new value is made for each row that exists now, so those become the transaction's own.
    boolean makesValues = encoder.converts()
        || (after.layout().hasRowId() && !before.layout().hasRowId())
        || after.table().allColumns().stream()
            .anyMatch(column ->
                column.isSerial() && before.table().findColumn(column.name()).isEmpty());
    try (RowSorter rows = new RowSorter(workspace, large)) {
      try (View view = workspace.newest()) {
        view.keep(); // a conversion may call the transaction
        encoder.convert(view.rows(before), before, after, rows::add);
      }
      if (workspace.isBehind(before) && !makesValues) {
        new StandIns(workspace).buildRows(before, after, encoder);
      }
      finish(rows, false);
    }
  }

  /** Builds the table's tree and those of its indexes, and stages the new definition. */
  private void finish(RowSorter rows, boolean keepsOldRows) {
    TreeFiller filler = new TreeFiller(workspace);
    BulkTree whole = keepsOldRows ? null : rows.finishIfInOrder();
    if (whole != null) {
      workspace.stage.add(after.treeId(), whole);
    } else {
      merge(rows, keepsOldRows, filler);
    }
    rows.close();
    workspace.stage.set(workspace.stage.pending().redefining(before.key(), before, after));
    for (IndexEntry index : after.indexes()) {
      filler.fillIndex(after, index);
    }
  }

  private void merge(RowSorter rows, boolean keepsOldRows, TreeFiller filler) {
    try (View view = workspace.newest()) {
      List<EntrySource> sources = rows.sources();
      if (keepsOldRows) {
        sources.add(new TreeSource(view.rows(before)));
      }
      boolean small = sources.size() == 1 && filler.mayStage(before, rows.unordered);
      try (EntrySource merged = MergedSource.of(sources)) {
        filler.fill(StagedTree.rows(after), after.layout(), merged, small);
      }
    }
  }

  /** At least the number of a table's rows. */
  static long rowsOf(Workspace workspace, TableEntry table) {
    try (View view = workspace.newest()) {
      return view.rows(table).size();
    }
  }
}
