package dev.belfry.storage.commit;

import dev.belfry.spi.index.Snapshot;
import dev.belfry.storage.stage.Layer;

/**
 * A large commit's changes to one tree, which lie in a tree of their own until they are folded in.
 *
 * @param treeId the tree that they change
 * @param deltaId the tree that holds them
 * @param marked as for a {@link Layer}
 * @param stamp the commit's number if they are rows, or else {@link Layer#NO_STAMP}
 */
public record Delta(long treeId, long deltaId, boolean marked, long stamp) {
  /** A delta that has yet to be committed. */
  public static Delta of(long treeId, boolean holdsRows, long deltaId, boolean marked) {
    return new Delta(treeId, deltaId, marked, holdsRows ? 0 : Layer.NO_STAMP);
  }

  boolean holdsRows() {
    return stamp != Layer.NO_STAMP;
  }

  Delta committedAs(long commitNumber) {
    return holdsRows() ? new Delta(treeId, deltaId, marked, commitNumber) : this;
  }

  Layer in(Snapshot snapshot) {
    return new Layer(snapshot.tree(deltaId), marked, stamp);
  }
}
