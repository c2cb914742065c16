package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.commit.BulkTree;
import dev.belfry.engine.scan.ScanControl;
import dev.belfry.engine.sort.EntrySource;
import dev.belfry.engine.sort.Sorter;
import dev.belfry.engine.stage.Change;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;

/** Fills a new tree from sorted entries: bottom-up, or through the log if they are few. */
final class TreeFiller {
  /** Up to here, logging the entries costs less than the checkpoint that a built tree needs. */
  static final int MAX_STAGED_ENTRIES = 1_000;

  private static final int MAX_STAGED_BYTES = 128 << 10;
  private static final int ENTRIES_PER_CHECK = 1 << 12;

  private final Workspace workspace;

  TreeFiller(Workspace workspace) {
    this.workspace = workspace;
  }

  static boolean isSmall(Sorter entries) {
    return entries.count() <= MAX_STAGED_ENTRIES && entries.bytes() <= MAX_STAGED_BYTES;
  }

  /** Fills a secondary index from its table's newest rows. */
  void fillIndex(TableEntry table, IndexEntry index) {
    try (Sorter sorter = workspace.services.newSorter()) {
      try (View view = workspace.newest()) {
        collectEntries(view.tree(table.treeId()), index.layout(), sorter);
      }
      fill(index.treeId(), index.layout(), sorter.sorted(), isSmall(sorter));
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
          layout.fill(leaf, row, entry);
          sorter.add(entry.bytes(), 0, entry.keyLength(), entry.valueLength());
        }
        if (leaf.nextLeafId() == LeafCursor.NO_LEAF) {
          return;
        }
      }
    }
  }

  /** Fails, naming the key, if two entries break the index's uniqueness. */
  void fill(long treeId, EntryLayout layout, EntrySource entries, boolean small) {
    RepeatFinder repeats = new RepeatFinder(layout);
    ScanControl statement = workspace.caller.statement();
    try (BulkTree.Builder builder = small ? null : workspace.storage().newTree()) {
      for (long count = 0; entries.next(); count++) {
        if (count % ENTRIES_PER_CHECK == 0) {
          statement.check();
        }
        if (repeats.isRepeat(entries)) {
          throw KeyGuard.duplicate(layout, entries.key());
        }
        if (builder == null) {
          Change change = new Change(entries.key(), entries.value());
          workspace.stage(workspace.pending().with(treeId, layout.index().isPrimary(), change));
        } else {
          builder.add(
              entries.bytes(), entries.offset(), entries.keyLength(), entries.valueLength());
        }
      }
      if (builder != null) {
        workspace.stage(treeId, builder.finish());
      }
    }
  }
}
