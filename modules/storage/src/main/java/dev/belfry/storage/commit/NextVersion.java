package dev.belfry.storage.commit;

import com.google.common.collect.Sets;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Update;
import dev.belfry.storage.commit.Changes.SequenceValue;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.Layer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies commits to a store's newest version. Live commits, recovery and swaps all use this. */
final class NextVersion {
  private final OpenStore home;
  private final Update update;
  private final Snapshot before;
  private List<Delta> deltas;
  private Metadata metadata;
  private Set<Long> unclaimedTreeIds;
  private long commitNumber;

  /** Starts from {@code newest}, which must be the newest version of its store. */
  NextVersion(Version newest) {
    this.home = newest.home;
    this.before = newest.snapshot;
    this.deltas = newest.deltas;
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
      dropDeltas(delta -> !metadata.treeIds().contains(delta.treeId()));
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
      if (!deltas.isEmpty()) {
        overrideDeltas(tree);
      }
    }
    changes.deltas().forEach(this::claim);
  }

  /** A later change to a key must not be hidden, or undone, by what a delta says of it. */
  private void overrideDeltas(TreeChanges tree) {
    for (Delta delta : deltas) {
      if (delta.treeId() == tree.treeId()) {
        for (Change change : tree.changes()) {
          home.watchdog.noteProgress();
          update.delete(delta.deltaId(), change.key());
        }
      }
    }
  }

  private void claim(Delta delta) {
    if (metadata.treeIds().contains(delta.treeId())) {
      deltas = Stream.concat(deltas.stream(), Stream.of(delta.committedAs(commitNumber)))
          .toList();
      noteUnclaimed(Sets.difference(unclaimedTreeIds, Set.of(delta.deltaId())));
    }
  }

  /**
   * Copies a range of a tree's oldest delta into that tree. An open range is the last, and drops
   * the delta. If it {@code moves}, the range leaves the delta. It must be this version's only
   * change.
   */
  void fold(Delta delta, byte[] from, byte @Nullable [] to, boolean moves) {
    if (!deltas.contains(delta)) {
      return;
    }
    Layer layer = delta.in(before);
    try (EntrySource changes = new TreeSource(layer.tree(), from)) {
      while (changes.next()) {
        byte[] key = changes.key();
        if (to != null && Arrays.compareUnsigned(key, to) >= 0) {
          return;
        }
        home.watchdog.noteProgress();
        byte[] value = layer.decode(changes.value());
        if (value == null) {
          update.delete(delta.treeId(), key);
        } else {
          update.put(delta.treeId(), key, value);
        }
        if (moves) {
          update.delete(delta.deltaId(), key);
        }
      }
    }
    dropDeltas(delta::equals);
  }

  private void dropDeltas(Predicate<Delta> needless) {
    if (!deltas.isEmpty()) {
      deltas.stream().filter(needless).forEach(delta -> update.drop(delta.deltaId()));
      deltas = deltas.stream().filter(needless.negate()).toList();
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

  /** Returns whether the metadata was of an older format. */
  @SuppressWarnings("ReferenceEquality") // That is how it says so.
  boolean upgrade() {
    Metadata before = metadata;
    metadata = before.upgrade(update);
    return metadata != before;
  }

  Version finish() {
    return new Version(home, update.finish(), commitNumber, metadata, unclaimedTreeIds, deltas);
  }

  private void noteUnclaimed(Set<Long> candidates) {
    unclaimedTreeIds = Set.copyOf(Sets.difference(candidates, metadata.treeIds()));
  }
}
