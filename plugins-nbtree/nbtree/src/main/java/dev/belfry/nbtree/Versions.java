package dev.belfry.nbtree;

import org.jspecify.annotations.Nullable;

/**
 * The versions that are held, and what must be kept for them. Thread-safe.
 *
 * <p>A superseded link waits on the newest held version that selects it. When that version ends,
 * the link moves to the one before if that selects it too, and is garbage otherwise. So an old
 * snapshot keeps one image of each page, however many came after, and ending a version costs only
 * as much as the changes that followed it.
 */
final class Versions {
  private volatile Version newest;
  private volatile @Nullable VersionLink garbage;
  private int held = 1;

  /** One version of all trees. Its mutable fields are guarded by the {@link Versions}. */
  static final class Version {
    final long number;
    final long versionNumber;

    /** The store itself holds the newest version. */
    private int holders = 1;

    private @Nullable Version previous;
    private @Nullable Version next;
    private @Nullable VersionLink waiting;

    private Version(long number, long versionNumber) {
      this.number = number;
      this.versionNumber = versionNumber;
    }
  }

  Versions(long versionNumber) {
    newest = new Version(0, versionNumber);
  }

  long newestNumber() {
    return newest.number;
  }

  synchronized int heldCount() {
    return held;
  }

  synchronized Version holdNewest() {
    Version version = newest;
    version.holders++;
    return version;
  }

  /** Adds the next version, held for the caller, with the list of links that it superseded. */
  synchronized Version publish(long versionNumber, @Nullable VersionLink retired) {
    Version previous = newest;
    Version version = new Version(previous.number + 1, versionNumber);
    version.previous = previous;
    previous.next = version;
    previous.waiting = retired;
    newest = version;
    held++;
    release(previous);
    return holdNewest();
  }

  synchronized void release(Version version) {
    if (--version.holders > 0) {
      return;
    }
    held--;
    Version previous = version.previous;
    if (previous != null) {
      previous.next = version.next;
    }
    if (version.next != null) {
      version.next.previous = previous;
    }
    for (VersionLink link = version.waiting; link != null; ) {
      VersionLink following = link.nextRetired;
      if (previous != null && previous.number >= link.version) {
        link.nextRetired = previous.waiting;
        previous.waiting = link;
      } else {
        link.unlink();
        link.nextRetired = garbage;
        garbage = link;
      }
      link = following;
    }
    // A closed snapshot that stays reachable must not keep every later version alive.
    version.waiting = null;
    version.previous = null;
    version.next = null;
  }

  /** Discards the garbage. Releasing does not, since a discard may wait for an image's I/O. */
  void collect(PageCache cache) {
    for (VersionLink link = garbage == null ? null : takeGarbage(); link != null; ) {
      VersionLink following = link.nextRetired;
      link.nextRetired = null;
      link.discard(cache);
      link = following;
    }
  }

  private synchronized @Nullable VersionLink takeGarbage() {
    VersionLink taken = garbage;
    garbage = null;
    return taken;
  }
}
