package dev.belfry.storage.commit;

import com.google.common.collect.Sets;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Tree;
import java.util.Set;

/**
 * All trees and their metadata as of one commit, unchanging for as long as it is held. Thread-safe.
 */
public final class Version extends RefCounted {
  final OpenStore home;
  final Snapshot snapshot;

  /** The bulk-built trees whose transactions have not committed yet. */
  final Set<Long> unclaimedTreeIds;

  private final long commitNumber;
  private final Metadata metadata;

  Version(
      OpenStore home,
      Snapshot snapshot,
      long commitNumber,
      Metadata metadata,
      Set<Long> unclaimedTreeIds) {
    home.retain();
    this.home = home;
    this.snapshot = snapshot;
    this.commitNumber = commitNumber;
    this.metadata = metadata;
    this.unclaimedTreeIds = unclaimedTreeIds;
  }

  public long commitNumber() {
    return commitNumber;
  }

  public Metadata metadata() {
    return metadata;
  }

  public Tree tree(long treeId) {
    return snapshot.tree(treeId);
  }

  /** Every tree that the store must hold. */
  Set<Long> treeIds() {
    return Sets.union(metadata.treeIds(), unclaimedTreeIds);
  }

  /** What a checkpoint or a backup of this version stores beside the trees. */
  byte[] encodeMetadata() {
    return metadata.encode(commitNumber, unclaimedTreeIds);
  }

  @Override
  void free() {
    try (home) {
      snapshot.close();
    }
  }
}
