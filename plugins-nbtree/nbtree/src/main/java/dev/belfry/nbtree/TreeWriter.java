package dev.belfry.nbtree;

/** Puts and deletes entries in the tree that a {@link PageEditor} has selected. */
final class TreeWriter {
  private final PageEditor pages;
  private final Descent path = new Descent();
  private final Run incoming;
  private final Rebalancer rebalancer;

  TreeWriter(PageEditor pages, int pageEntries) {
    this.pages = pages;
    incoming = new Run(pageEntries);
    rebalancer = new Rebalancer(pages, path, incoming, pageEntries);
  }

  void put(byte[] key, byte[] value) {
    byte[] leaf = pages.write(path.descend(pages.reader(), pages.state(), key));
    int found = Page.search(leaf, key, key.length, 0, Page.count(leaf));
    if (found >= 0 && overwrite(leaf, found, value)) {
      return;
    }
    int usedBefore = Page.usedBytes(leaf);
    if (found >= 0) {
      remove(leaf, found);
    }
    pages.state().size++;
    boolean overflows = Overflow.isNeeded(key.length, value.length);
    incoming.clear(0);
    incoming.add(key, overflows ? pages.writeOverflow(value) : value, overflows);
    int entry = found < 0 ? ~found : found;
    if (incoming.tryInsert(0, leaf, entry)) {
      rebalancer.mergeIfSparse(0, leaf, usedBefore);
    } else {
      rebalancer.makeRoom(0, leaf, entry, 0, found < 0);
    }
  }

  void delete(byte[] key) {
    int leafId = path.descend(pages.reader(), pages.state(), key);
    byte[] current = pages.read(leafId);
    int found = Page.search(current, key, key.length, 0, Page.count(current));
    if (found >= 0) {
      int usedBefore = Page.usedBytes(current);
      byte[] leaf = pages.write(leafId);
      remove(leaf, found);
      rebalancer.mergeIfSparse(0, leaf, usedBefore);
    }
  }

  /** Replaces a value by one of the same length, which moves nothing. */
  private static boolean overwrite(byte[] leaf, int entry, byte[] value) {
    int slots = Page.slots(leaf);
    int at = Page.valueAt(leaf, slots, entry);
    if (Page.overflows(leaf, slots, entry)
        || Page.cellEnd(leaf, slots, entry) - at != value.length) {
      return false;
    }
    System.arraycopy(value, 0, leaf, at, value.length);
    return true;
  }

  private void remove(byte[] leaf, int entry) {
    int slots = Page.slots(leaf);
    if (Page.overflows(leaf, slots, entry)) {
      pages.freeOverflow(leaf, Page.valueAt(leaf, slots, entry));
    }
    Page.remove(leaf, entry);
    pages.state().size--;
  }
}
