package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.scan.ScanControl;
import dev.belfry.scan.ScanTarget;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.Sorter;
import dev.belfry.storage.sort.TreeSource;
import java.util.ArrayList;
import java.util.List;

/** Verifies one index: its tree, and that it holds just the entries that its table's rows imply. */
final class IndexCheck {
  private static final int MAX_FAULTS = 100;
  private static final int ENTRIES_PER_CHECK = 1 << 12;

  private final Workspace workspace;
  private final List<String> faults = new ArrayList<>();

  private IndexCheck(Workspace workspace) {
    this.workspace = workspace;
  }

  static List<String> run(Workspace workspace, ScanTarget target) {
    IndexCheck check = new IndexCheck(workspace);
    try {
      check.faults.addAll(target.indexTree().check());
      if (target.index() != null && check.faults.isEmpty()) {
        check.compareWithTable(target, target.index());
      }
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.DATA_CORRUPTED)) {
        throw e;
      }
      check.faults.add(e.getMessage());
    }
    return check.faults.stream().limit(MAX_FAULTS).toList();
  }

  private void compareWithTable(ScanTarget target, IndexLayout layout) {
    try (Sorter sorter = workspace.newSorter();
        EntrySource stored = new TreeSource(target.indexTree())) {
      new TreeFiller(workspace).collectEntries(target.tableTree(), layout, sorter);
      compare(sorter.sorted(), stored, layout);
    }
  }

  private void compare(EntrySource implied, EntrySource stored, IndexLayout layout) {
    ScanControl statement = workspace.caller.statement();
    RepeatFinder repeats = new RepeatFinder(layout);
    boolean hasImplied = implied.next();
    boolean hasStored = stored.next();
    for (long step = 0; (hasImplied || hasStored) && faults.size() < MAX_FAULTS; step++) {
      if (step % ENTRIES_PER_CHECK == 0) {
        statement.check();
      }
      int order = !hasStored ? -1 : !hasImplied ? 1 : implied.compareKeyTo(stored);
      if (order < 0) {
        report(layout, implied, "is in the table but not in the index");
      } else if (order > 0) {
        report(layout, stored, "is in the index but not in the table");
      } else if (!implied.hasSameValueAs(stored)) {
        report(layout, stored, "has other included values than its row");
      } else if (repeats.isRepeat(stored)) {
        report(layout, stored, "is not unique");
      }
      hasImplied = order > 0 ? hasImplied : implied.next();
      hasStored = order < 0 ? hasStored : stored.next();
    }
  }

  private void report(IndexLayout layout, EntrySource entry, String fault) {
    faults.add("index \"%s\": key %s %s"
        .formatted(layout.index().name(), layout.describeKey(entry.key()), fault));
  }
}
