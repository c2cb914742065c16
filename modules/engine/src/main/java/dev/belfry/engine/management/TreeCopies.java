package dev.belfry.engine.management;

import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies of trees, for one commit. Small ones travel in its log record, which takes one flush.
 * Larger ones are built bottom-up in bounded memory, which costs that commit a checkpoint.
 */
final class TreeCopies implements AutoCloseable {
  /** Up to about here, applying entries one by one is quicker than a checkpoint. */
  private static final int MAX_LOGGED_BYTES = 4 << 20;

  /** What an entry takes on the heap besides its bytes. */
  private static final int ENTRY_BYTES = 64;

  /** An entry is held by itself and again in the log record. */
  private static final int HEAP_COPIES = 2;

  private static final int ENTRIES_PER_CHECK = 1024;
  private static final String PURPOSE = "the copy of a database";

  final List<TreeChanges> logged = new ArrayList<>();
  final Map<Long, BulkTree> built = new HashMap<>();
  private final Storage storage;
  private final MemoryBudget budget;
  private final Reservation memory;
  private final Runnable checkStop;

  TreeCopies(Storage storage, MemoryBudget budget, Runnable checkStop) {
    this.storage = storage;
    this.budget = budget;
    this.memory = budget.reserve(PURPOSE);
    this.checkStop = checkStop;
  }

  /** Rows keep their stamps, which are older than any snapshot that can see the copy. */
  void add(long treeId, Tree original) {
    checkStop.run();
    if (!tryLog(treeId, original)) {
      build(treeId, original);
    }
  }

  private boolean tryLog(long treeId, Tree original) {
    long before = memory.bytes();
    List<Change> changes = new ArrayList<>();
    try (EntrySource entries = new TreeSource(original, new byte[0])) {
      while (entries.next()) {
        long bytes = HEAP_COPIES * ((long) entries.keyLength() + entries.valueLength());
        if (memory.bytes() + bytes > (long) HEAP_COPIES * MAX_LOGGED_BYTES
            || !memory.tryGrow(bytes + ENTRY_BYTES)) {
          memory.resize(before);
          return false;
        }
        changes.add(new Change(entries.key(), entries.value()));
      }
    }
    if (!changes.isEmpty()) {
      logged.add(new TreeChanges(treeId, false, changes));
    }
    return true;
  }

  private void build(long treeId, Tree original) {
    try (BulkTree.Builder copy = storage.newTree(budget.reserve(PURPOSE));
        EntrySource entries = new TreeSource(original)) {
      for (long count = 1; entries.next(); count++) {
        copy.add(entries.bytes(), entries.offset(), entries.keyLength(), entries.valueLength());
        if (count % ENTRIES_PER_CHECK == 0) {
          checkStop.run();
        }
      }
      built.put(treeId, copy.finish());
    }
  }

  @Override
  public void close() {
    try (memory) {
      built.values().forEach(BulkTree::close);
    }
  }
}
