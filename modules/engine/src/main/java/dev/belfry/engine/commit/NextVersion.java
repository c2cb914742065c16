package dev.belfry.engine.commit;

import com.google.common.collect.Sets;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.commit.Changes.SequenceValue;
import dev.belfry.engine.commit.Changes.TreeChanges;
import dev.belfry.engine.stage.Change;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Update;
import java.util.Map;
import java.util.Set;

/** Applies commits to a store's newest version. Live commits, recovery and swaps all use this. */
final class NextVersion {
  private final OpenStore home;
  private final Update update;
  private Catalog catalog;
  private long commitNumber;

  /** Starts from {@code newest}, which must be the newest version of its store. */
  NextVersion(Version newest) {
    this.home = newest.home;
    this.catalog = newest.catalog();
    this.commitNumber = newest.commitNumber();
    this.update = home.store.update(newest.snapshot.versionNumber() + 1);
  }

  /** Applies the commit that follows the last one. */
  void apply(Changes changes) {
    commitNumber++;
    if (!changes.catalog().isEmpty()) {
      moveTo(catalog.with(changes.catalog()));
    }
    for (SequenceValue sequence : changes.sequences()) {
      catalog.advanceSequence(sequence.sequenceId(), sequence.last());
    }
    for (TreeChanges tree : changes.trees()) {
      if (!catalog.treeIds().contains(tree.treeId())) {
        continue; // A channel is dropped without waiting for those who trim it or store positions.
      }
      for (Change change : tree.changes()) {
        home.watchdog.noteProgress();
        byte[] value = change.value();
        if (value == null) {
          update.delete(tree.treeId(), change.key());
        } else {
          if (tree.holdsRows()) {
            TableLayout.stamp(value, commitNumber);
          }
          update.put(tree.treeId(), change.key(), value);
        }
      }
    }
  }

  /** Adds trees, which are unclaimed unless the catalog already names them. */
  void attach(Map<Long, BulkTree> trees) {
    trees.forEach((treeId, tree) -> update.attach(treeId, tree.built));
    moveTo(catalog.withUnclaimed(trees.keySet(), Set.of()));
  }

  /** Drops those of these trees that are unclaimed. */
  void abandon(Set<Long> treeIds) {
    moveTo(catalog.withUnclaimed(Set.of(), treeIds));
  }

  Version finish() {
    return new Version(home, update.finish(), commitNumber, catalog);
  }

  private void moveTo(Catalog next) {
    Sets.difference(catalog.treeIds(), next.treeIds()).forEach(update::drop);
    catalog = next;
  }
}
