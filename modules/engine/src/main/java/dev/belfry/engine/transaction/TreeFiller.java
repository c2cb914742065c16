package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.scan.ScanControl;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.Sorter;
import dev.belfry.storage.stage.Change;
import java.util.function.Consumer;

/** Fills a new tree from sorted entries: bottom-up, or through the log if they are few. */
final class TreeFiller {
  /** Up to here, logging the entries costs less than the checkpoint that a built tree needs. */
  static final int MAX_STAGED_ENTRIES = 1_000;

  private static final int MAX_STAGED_BYTES = 128 << 10;
  static final int ENTRIES_PER_CHECK = 1 << 12;

  private final Workspace workspace;

  TreeFiller(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Whether entries are few enough to stage. A snapshot would take staged ones for its own. */
  boolean mayStage(TableEntry table, Sorter entries) {
    return entries.count() <= MAX_STAGED_ENTRIES
        && entries.bytes() <= MAX_STAGED_BYTES
        && !workspace.isBehind(table);
  }

  /** Fills a secondary index from its table's newest rows. */
  void fillIndex(TableEntry table, IndexEntry index) {
    try (Sorter sorter = workspace.newSorter()) {
      try (View view = workspace.newest()) {
        collectEntries(view.rows(table), index.layout(), sorter);
      }
      fill(StagedTree.entries(index), index.layout(), sorter.sorted(), mayStage(table, sorter));
    }
  }

  /** Builds a secondary index of some rows. Fails if they break its uniqueness. */
  BulkTree buildIndex(Tree rows, IndexLayout layout) {
    try (Sorter sorter = workspace.newSorter()) {
      collectEntries(rows, layout, sorter);
      return build(sorter.sorted(), new RepeatFinder(layout)::refuseRepeat);
    }
  }

  /** Gives a sorter the index entry of each row. */
  void collectEntries(Tree rows, IndexLayout layout, Sorter sorter) {
    ScanControl statement = workspace.caller.statement();
    EntryBuffer entry = new EntryBuffer(Store.MAX_KEY_BYTES);
    try (LeafCursor leaf = rows.onePassCursor()) {
      for (leaf.seek(entry.bytes(), 0); ; leaf.moveTo(leaf.nextLeafId())) {
        statement.check();
        for (int row = 0; row < leaf.count(); row++) {
          if (layout.holds(leaf, row)) {
            layout.fill(leaf, row, entry);
            sorter.add(entry.bytes(), 0, entry.keyLength(), entry.valueLength());
          }
        }
        if (leaf.nextLeafId() == LeafCursor.NO_LEAF) {
          return;
        }
      }
    }
  }

  /** Fails, naming the key, if two entries break the index's uniqueness. */
  void fill(StagedTree tree, EntryLayout layout, EntrySource entries, boolean small) {
    RepeatFinder repeats = new RepeatFinder(layout);
    if (small) {
      while (entries.next()) {
        repeats.refuseRepeat(entries);
        workspace.stage.add(tree, new Change(entries.key(), entries.value()));
      }
    } else if (tree.kind() == StagedTree.Kind.ROWS) {
      workspace.stage.add(tree.id(), build(entries, row -> {
        repeats.refuseRepeat(row);
        unstampIfOwn(row);
      }));
    } else {
      workspace.stage.add(tree.id(), build(entries, repeats::refuseRepeat));
    }
  }

  /** Builds a tree of entries, each of which {@code check} sees first. */
  BulkTree build(EntrySource entries, Consumer<EntrySource> check) {
    ScanControl statement = workspace.caller.statement();
    try (BulkTree.Builder builder = workspace.newTree()) {
      for (long count = 0; entries.next(); count++) {
        if (count % ENTRIES_PER_CHECK == 0) {
          statement.check();
        }
        check.accept(entries);
        builder.add(entries.bytes(), entries.offset(), entries.keyLength(), entries.valueLength());
      }
      return builder.finish();
    }
  }

  /** No commit stamps the rows of a built tree. */
  private static void unstampIfOwn(EntrySource row) {
    int valueOffset = row.offset() + row.keyLength();
    if (TableLayout.commitNumber(row.bytes(), valueOffset) == RowEncoder.UNCOMMITTED) {
      TableLayout.stamp(row.bytes(), valueOffset, 0);
    }
  }
}
