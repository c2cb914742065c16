package dev.belfry.nbtree;

/** A tree's root and totals in one version. Only that version's maker changes it. */
final class TreeState extends VersionLink {
  int root;
  int height = 1;
  int leaves = 1;
  int pages;
  long size;

  TreeState(long version) {
    super(version);
  }

  TreeState copyFor(long newVersion) {
    TreeState copy = new TreeState(newVersion);
    copy.root = root;
    copy.height = height;
    copy.leaves = leaves;
    copy.pages = pages;
    copy.size = size;
    return copy;
  }
}
