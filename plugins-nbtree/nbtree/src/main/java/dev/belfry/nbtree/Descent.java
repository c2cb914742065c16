package dev.belfry.nbtree;

/** The way from the root to a leaf, by level. The leaves are level 0. */
final class Descent {
  private int[] pageIds = new int[0];
  private int[] children = new int[0];

  /** Records the way to the leaf that covers a key, and returns that leaf's id. */
  int descend(PageReader pages, TreeState state, byte[] key) {
    if (pageIds.length < state.height) {
      pageIds = new int[state.height];
      children = new int[state.height];
    }
    pageIds[state.height - 1] = state.root;
    for (int level = state.height - 1; level > 0; level--) {
      long step = pages.step(pageIds[level], key, key.length, true);
      children[level] = PageReader.child(step);
      pageIds[level - 1] = PageReader.childId(step);
    }
    return pageIds[0];
  }

  int pageId(int level) {
    return pageIds[level];
  }

  /** Which child of the page at this level was taken. */
  int child(int level) {
    return children[level];
  }
}
