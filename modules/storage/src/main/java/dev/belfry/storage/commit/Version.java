package dev.belfry.storage.commit;

import com.google.common.collect.Sets;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.stage.LayeredTree;
import java.util.List;
import java.util.Set;

/**
 * All trees and their metadata as of one commit, unchanging for as long as it is held. Thread-safe.
 */
public final class Version extends RefCounted {
  private static final long NO_TREE_ID = Long.MAX_VALUE;

  final OpenStore home;
  final Snapshot snapshot;

  /** The bulk-built trees whose transactions have not committed yet. */
  final Set<Long> unclaimedTreeIds;

  /** Oldest first. */
  final List<Delta> deltas;

  private final long commitNumber;
  private final Metadata metadata;

  Version(
      OpenStore home,
      Snapshot snapshot,
      long commitNumber,
      Metadata metadata,
      Set<Long> unclaimedTreeIds,
      List<Delta> deltas) {
    home.retain();
    this.home = home;
    this.snapshot = snapshot;
    this.commitNumber = commitNumber;
    this.metadata = metadata;
    this.unclaimedTreeIds = unclaimedTreeIds;
    this.deltas = deltas;
  }

  public long commitNumber() {
    return commitNumber;
  }

  public Metadata metadata() {
    return metadata;
  }

  /**
   * A tree, with the deltas that are not yet folded into it. One that a later commit creates is
   * empty, even if it has been attached already.
   */
  public Tree tree(long treeId) {
    boolean unclaimed = !unclaimedTreeIds.isEmpty() && unclaimedTreeIds.contains(treeId);
    Tree tree = snapshot.tree(unclaimed ? NO_TREE_ID : treeId);
    for (int i = 0; i < deltas.size(); i++) {
      if (deltas.get(i).treeId() == treeId) {
        tree = LayeredTree.of(tree, List.of(deltas.get(i).in(snapshot)));
      }
    }
    return tree;
  }

  /** The entries of a delta that the next commit will claim. Empty if it is not attached yet. */
  public Tree entriesOf(Delta delta) {
    return snapshot.tree(delta.deltaId());
  }

  /** The same, except that an unclaimed tree has its entries. */
  Tree stored(long treeId) {
    return unclaimedTreeIds.contains(treeId) ? snapshot.tree(treeId) : tree(treeId);
  }

  /** Every tree that the store must hold, besides the deltas. */
  Set<Long> treeIds() {
    return Sets.union(metadata.treeIds(), unclaimedTreeIds);
  }

  /** What a checkpoint or a backup of this version stores beside the trees. */
  byte[] encodeMetadata() {
    return DeltaFormat.prepend(deltas, metadata.encode(commitNumber, unclaimedTreeIds));
  }

  @Override
  void free() {
    try (home) {
      snapshot.close();
    }
  }
}
