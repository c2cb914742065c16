package dev.belfry.storage.commit;

import com.google.common.collect.Sets;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Update;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.stage.Change;
import java.util.Map;
import java.util.Set;

/** Applies commits to a store's newest version. Live commits, recovery and swaps all use this. */
final class NextVersion {
  private final OpenStore home;
  private final Update update;
  private Metadata metadata;
  private Set<Long> unclaimedTreeIds;
  private long commitNumber;

  /** Starts from {@code newest}, which must be the newest version of its store. */
  NextVersion(Version newest) {
    this.home = newest.home;
    this.metadata = newest.metadata();
    this.unclaimedTreeIds = newest.unclaimedTreeIds;
    this.commitNumber = newest.commitNumber();
    this.update = home.store.update(newest.snapshot.versionNumber() + 1);
  }

  /** Applies the commit that follows the last one. */
  void apply(Changes changes) {
    commitNumber++;
    if (changes.metadata() != null) {
      metadata = metadata.apply(changes.metadata(), update);
      noteUnclaimed(unclaimedTreeIds);
    }
    for (SequenceValue sequence : changes.sequences()) {
      metadata.advanceSequence(sequence.sequenceId(), sequence.last());
    }
    for (TreeChanges tree : changes.trees()) {
      if (!metadata.treeIds().contains(tree.treeId())) {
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

  /** Adds trees, which are unclaimed unless the metadata already names them. */
  void attach(Map<Long, BulkTree> trees) {
    trees.forEach((treeId, tree) -> update.attach(treeId, tree.built));
    noteUnclaimed(Sets.union(unclaimedTreeIds, trees.keySet()));
  }

  /** Drops those of these trees that are unclaimed. */
  void abandon(Set<Long> treeIds) {
    Sets.intersection(unclaimedTreeIds, treeIds).forEach(update::drop);
    noteUnclaimed(Sets.difference(unclaimedTreeIds, treeIds));
  }

  Version finish() {
    return new Version(home, update.finish(), commitNumber, metadata, unclaimedTreeIds);
  }

  private void noteUnclaimed(Set<Long> candidates) {
    unclaimedTreeIds = Set.copyOf(Sets.difference(candidates, metadata.treeIds()));
  }
}
