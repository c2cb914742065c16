package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.retain.SpilledEvents;
import dev.belfry.notify.StagedNotify;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Delta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a transaction that has spilled into trees that one log record can claim. Each tree's
 * changes become a delta of it. An empty table that nobody else is writing takes them as its trees
 * instead, which leaves nothing to fold.
 */
final class LargeCommit {
  final List<Delta> deltas = new ArrayList<>();
  final Map<Long, BulkTree> trees = new HashMap<>();

  /** Null unless a retained feed's events have spilled. */
  final @Nullable SpilledEvents events;

  private final Workspace workspace;
  private final Stage stage;

  LargeCommit(Workspace workspace, @Nullable StagedNotify notifications, Runnable checkStop) {
    this.workspace = workspace;
    this.stage = workspace.stage;
    if (stage.pending().hasSpilled()) {
      stage.mergeForCommit(checkStop);
      addRuns();
    }
    trees.putAll(stage.pending().bulkTrees());
    events = notifications == null ? null : retainSpilled(notifications, checkStop);
  }

  private void addRuns() {
    for (StagedTree tree : stage.pending().entries().keySet()) {
      if (tree.kind() == StagedTree.Kind.ROWS) {
        replaceIfEmpty(requireNonNull(tree.layout()).table().lookupName());
      }
    }
    stage.pending().entries().forEach((tree, writes) -> {
      if (tree.isStored()) {
        add(tree.id(), tree.kind() == StagedTree.Kind.ROWS, writes.runs().get(0));
      }
    });
  }

  private @Nullable SpilledEvents retainSpilled(StagedNotify notifications, Runnable checkStop) {
    SpilledEvents spilled = new SpilledEvents(
        notifications, workspace.channels(), workspace.objectIds(), workspace::newTree, checkStop);
    deltas.addAll(spilled.deltas());
    return spilled.deltas().isEmpty() ? null : spilled;
  }

  private void add(long treeId, boolean holdsRows, Run changes) {
    long deltaId = workspace.objectIds().next();
    deltas.add(Delta.of(treeId, holdsRows, deltaId, changes.marked()));
    trees.put(deltaId, changes.tree());
  }

  private void replaceIfEmpty(String name) {
    // Another writer may have committed just before the lock was had.
    if (findEmpty(name) == null || !workspace.locker.tryLockName(name)) {
      return;
    }
    TableEntry table = findEmpty(name);
    if (table == null) {
      return;
    }
    List<Run> runs = StagedTree.of(table).stream()
        .flatMap(tree -> stage.pending().changesTo(tree).runs().stream())
        .toList();
    if (runs.size() == table.treeIds().size() && runs.stream().noneMatch(Run::marked)) {
      TableEntry renewed = table.withNewTrees(workspace.objectIds());
      stage.set(stage.pending().redefining(name, table, renewed));
      for (int i = 0; i < runs.size(); i++) {
        runs.get(i).tree().retain();
        stage.add(renewed.treeIds().get(i), runs.get(i).tree());
      }
    }
  }

  /**
   * The table, if its trees are empty under the transaction's changes. An index that the
   * transaction built has the rows written before it, even though the table's tree has not.
   */
  private @Nullable TableEntry findEmpty(String name) {
    try (View view = workspace.newest()) {
      TableEntry table = view.findTable(name); // not found if it has been renamed since
      boolean empty = table != null
          && view.baseOf(table).size() == 0
          && table.indexes().stream()
              .allMatch(index -> view.baseOf(table, index).size() == 0);
      return empty ? table : null;
    }
  }
}
