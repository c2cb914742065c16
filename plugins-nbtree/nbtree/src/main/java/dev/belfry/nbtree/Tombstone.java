package dev.belfry.nbtree;

/** Marks the version from which a page id is free, or a tree is dropped. */
final class Tombstone extends VersionLink {
  Tombstone(long version) {
    super(version);
  }
}
