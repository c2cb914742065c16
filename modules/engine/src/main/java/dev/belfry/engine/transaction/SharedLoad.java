package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.scan.ScanControl;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.MergedSource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Trees;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Inserts a tree of rows into a table that others may be writing. The rows, and the entries of each
 * index, become one run each, whose keys also serve as their locks.
 *
 * <p>Those locks are taken first, so whoever comes for a key later will wait. Then it looks for a
 * transaction that came earlier. If there may be one, it lets go and inserts the rows one by one,
 * with the waits that this brings.
 */
final class SharedLoad {
  private final Workspace workspace;
  private final RowWriter writer;
  private final TableEntry table;
  private final TreeFiller filler;

  SharedLoad(Workspace workspace, RowWriter writer, TableEntry table) {
    this.workspace = workspace;
    this.writer = writer;
    this.table = table;
    this.filler = new TreeFiller(workspace);
  }

  /** Inserts at least one row, and closes the sorter. */
  void insert(RowSorter sorter) {
    try (BulkTree rows = treeOf(sorter)) {
      sorter.close();
      if (tryAsRuns(rows)) {
        FeedWriter feeds = workspace.feedsOf(table);
        if (feeds != null) {
          forEachRow(rows, row -> feeds.replaced(null, row));
        }
      } else {
        forEachRow(rows, row -> {
          workspace.stage.spillIfFull();
          writer.replace(table, null, row);
        });
      }
    }
  }

  private BulkTree treeOf(RowSorter sorter) {
    BulkTree rows = sorter.finishIfInOrder();
    if (rows != null) {
      return rows;
    }
    try (EntrySource sorted = MergedSource.of(sorter.sources())) {
      return filler.build(sorted, new RepeatFinder(table.layout())::refuseRepeat);
    }
  }

  private boolean tryAsRuns(BulkTree rows) {
    Stage stage = workspace.stage;
    if (hidesSnapshotRows(rows)) {
      return false;
    }
    if (StagedTree.of(table).stream()
        .anyMatch(tree -> stage.pending().changesTo(tree).recent().size() > 0)) {
      stage.spill();
    }
    Map<StagedTree, Run> runs = new LinkedHashMap<>();
    runs.put(StagedTree.rows(table), stage.adopt(rows));
    for (IndexEntry index : table.indexes()) {
      try (BulkTree entries = filler.buildIndex(rows.tree(), index.layout())) {
        runs.put(StagedTree.entries(index), stage.adopt(entries));
      }
    }
    Map<StagedTree, Run> unique = new LinkedHashMap<>(runs);
    unique.keySet().removeIf(tree -> !tree.isLookedUp());
    if (table.layout().hasRowId()) {
      unique.remove(StagedTree.rows(table)); // nobody else can name a new row id
    }
    if (!workspace.locker.tryLockAll(unique)) {
      return false;
    }
    unique.forEach(this::refuseDuplicates);
    runs.forEach(stage::add);
    return true;
  }

  /** A row that takes the key of one deleted since the snapshot must hide its index entries too. */
  private boolean hidesSnapshotRows(BulkTree rows) {
    if (!workspace.isBehind(table)) {
      return false;
    }
    try (View seen = workspace.view()) {
      return firstShared(StagedTree.rows(table), rows.tree(), seen.rows(table)) != null;
    }
  }

  private void refuseDuplicates(StagedTree tree, Run run) {
    EntryLayout layout = requireNonNull(tree.layout());
    try (View newest = workspace.newest()) {
      byte[] key =
          firstShared(tree, run.tree().tree(), newest.target(layout.index()).indexTree());
      if (key != null) {
        throw KeyGuard.duplicate(layout, key);
      }
    }
  }

  /** The first unique key of the new entries that {@code existing} has too; null if none is. */
  private byte @Nullable [] firstShared(StagedTree tree, Tree added, Tree existing) {
    if (existing.size() == 0) {
      return null;
    }
    ScanControl statement = workspace.caller.statement();
    try (EntrySource entries = new TreeSource(added);
        LeafCursor leaf = existing.cursor()) {
      leaf.seekLast();
      for (long count = 0; entries.next(); count++) {
        if (count % TreeFiller.ENTRIES_PER_CHECK == 0) {
          statement.check();
        }
        int length = tree.lookupLength(entries.bytes(), 0, entries.keyLength());
        byte[] key = length < 0 ? null : Arrays.copyOf(entries.bytes(), length);
        if (key != null && Trees.firstKeyWith(leaf, key) != null) {
          return key;
        }
      }
      return null;
    }
  }

  private void forEachRow(BulkTree rows, Consumer<StoredRow> action) {
    try (EntrySource entries = new TreeSource(rows.tree())) {
      while (entries.next()) {
        workspace.caller.statement().check();
        action.accept(new StoredRow(table.layout(), entries.key(), entries.value()));
      }
    }
  }
}
