package dev.belfry.nbtree;

import org.jspecify.annotations.Nullable;

/** One link in the history of something, which holds from its version until the next link's. */
abstract class VersionLink {
  final long version;

  /** The next in a list of links that wait for the same snapshots to close. */
  @Nullable
  VersionLink nextRetired;

  private volatile @Nullable VersionLink older;
  private @Nullable VersionLink newer;

  VersionLink(long version) {
    this.version = version;
  }

  /** Frees what it holds, once no snapshot selects it. May be called again. */
  void discard(PageCache cache) {}

  final @Nullable VersionLink older() {
    return older;
  }

  /** Becomes the newest link. The caller then publishes it. */
  final void supersede(VersionLink previous) {
    older = previous;
    previous.newer = this;
  }

  /** Leaves the history. It keeps pointing back, for readers that are passing through it. */
  final void unlink() {
    VersionLink before = older;
    if (newer != null) {
      newer.older = before;
    }
    if (before != null) {
      before.newer = newer;
    }
    newer = null;
  }

  /** The link that a snapshot selects, or null if the history starts later. */
  static @Nullable VersionLink select(@Nullable VersionLink newest, long version) {
    VersionLink link = newest;
    while (link != null && link.version > version) {
      link = link.older;
    }
    return link;
  }
}
