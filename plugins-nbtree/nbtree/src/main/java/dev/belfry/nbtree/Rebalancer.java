package dev.belfry.nbtree;

/**
 * Splits and merges the pages along a {@link Descent}. Both are one operation: read one page or two
 * siblings into a {@link Run}, write it back as however many pages suit it, and tell the parent,
 * which may need the same in turn.
 *
 * <p>A full page shares with a sibling before it splits, and two full pages become three, so pages
 * are about two thirds full at worst. A page that is filled in ascending order is left full.
 */
final class Rebalancer {
  /** Fullness is in thousandths of a page. */
  private static final int FULL = 1000;

  /** A page below this looks for a sibling to merge with. */
  private static final int SPARSE = 500;

  /** Merging and sharing fill no page beyond this, so that the next insert does not undo them. */
  private static final int ROOMY = 900;

  /** A sparse page looks at its siblings again only after it has lost about this much. */
  private static final int LOOK_EVERY_BYTES = Page.BYTES / 16;

  private static final int NO_ENTRY = -1;

  private final PageEditor pages;
  private final Descent path;
  private final int pageEntries;
  private final Run run;
  private final SplitPoints cuts;

  /** The entries that are to go into a page: a leaf's new entry, or a parent's new children. */
  private final Run incoming;

  /** How many more leaves there are than the pages above still say. */
  private int addedLeaves;

  Rebalancer(PageEditor pages, Descent path, Run incoming, int pageEntries) {
    this.pages = pages;
    this.path = path;
    this.incoming = incoming;
    this.pageEntries = pageEntries;
    run = new Run(pageEntries);
    cuts = new SplitPoints(run);
  }

  /** Inserts the incoming entries from {@code next} on at a place where a page cannot take them. */
  void makeRoom(int level, byte[] page, int entry, int next, boolean isNew) {
    int child = isRoot(level) ? 0 : path.child(level + 1);
    run.clear(level);
    int inserted = load(page, Run.NO_KEY, entry, next);
    run.setBounds(Page.lowKey(page), Page.highKey(page));
    int count = run.count();
    if (run.fits(0, count)) {
      // All that it needed was another prefix.
      cuts.evenly(1);
    } else if (isNew && inserted >= count / 2 && entry == Page.nextInsert(page)) {
      cuts.fillingFirstUpTo(Math.min(inserted + 1, count - 1));
    } else if (isNew && level == 0 && inserted >= count * 3 / 4 && Page.right(page) == Page.NONE) {
      // Concurrent writers append almost in order, so leave some room for the stragglers.
      cuts.fillingFirstUpTo(Math.max(1, count * ROOMY / FULL));
    } else {
      int sibling = emptierSibling(level);
      if (sibling != NO_ENTRY) {
        int together = FULL + fullness(childPage(level, sibling));
        int first = Math.min(child, sibling);
        loadPair(level, first, entry, next);
        cuts.evenly(together <= 2 * ROOMY ? 2 : 3);
        rewrite(level, first, 2, NO_ENTRY);
        return;
      }
      cuts.evenly(2);
    }
    rewrite(level, child, 1, inserted);
  }

  /** Merges a page that has shrunk with a sibling, and says whether it did. */
  boolean mergeIfSparse(int level, byte[] page, int usedBefore) {
    int used = Page.usedBytes(page);
    boolean empty = Page.count(page) == 0;
    boolean worthALook = pageEntries < Page.MAX_ENTRIES
        ? used < usedBefore
        : used / LOOK_EVERY_BYTES < usedBefore / LOOK_EVERY_BYTES;
    if (!empty && !(worthALook && fullness(page) < SPARSE)) {
      return false;
    }
    int sibling = emptierSibling(level);
    if (sibling == NO_ENTRY
        || (!empty && fullness(page) + fullness(childPage(level, sibling)) > ROOMY)) {
      return false;
    }
    int first = Math.min(path.child(level + 1), sibling);
    loadPair(level, first, 0, incoming.count());
    cuts.evenly(1);
    rewrite(level, first, 2, NO_ENTRY);
    return true;
  }

  /** Adds a page to the run, with incoming entries at a place. Returns where those start. */
  private int load(byte[] page, byte[] lowKey, int entry, int next) {
    if (run.level() > 0) {
      run.addChild(lowKey, Page.childId(page, 0), Page.childLeaves(page, 0));
    }
    run.addEntries(page, 0, entry);
    int inserted = run.count();
    run.addRest(incoming, next);
    run.addEntries(page, entry, Page.count(page));
    return inserted;
  }

  /** Makes the run of two siblings. The incoming entries go into the one on the path. */
  private void loadPair(int level, int first, int entry, int next) {
    byte[] left = childPage(level, first);
    byte[] right = childPage(level, first + 1);
    byte[] separator = Page.key(pages.read(path.pageId(level + 1)), first);
    boolean intoLeft = path.child(level + 1) == first;
    run.clear(level);
    load(left, Run.NO_KEY, intoLeft ? entry : 0, intoLeft ? next : incoming.count());
    load(right, separator, intoLeft ? 0 : entry, intoLeft ? incoming.count() : next);
    run.setBounds(Page.lowKey(left), Page.highKey(right));
  }

  /** Writes the run's pieces in place of one or two children, starting at {@code first}. */
  private void rewrite(int level, int first, int replaced, int inserted) {
    int firstId = replaced == 1 ? path.pageId(level) : childId(level, first);
    int lastId = replaced == 1 ? firstId : childId(level, first + 1);
    int leftId = Page.left(pages.read(firstId));
    int outerRightId = Page.right(pages.read(lastId));
    int pieces = cuts.pieces();
    // The outer pieces keep the old ids where they can, which spares the neighbours' links.
    boolean keepsLastId = (replaced == 1) == (pieces == 1);
    incoming.clear(level + 1);
    for (int piece = 0, pageId = firstId; piece < pieces; piece++) {
      int rightId = piece == pieces - 1
          ? outerRightId
          : piece == pieces - 2 && keepsLastId ? lastId : pages.newPageId();
      byte[] page =
          pageId == firstId || pageId == lastId ? pages.write(pageId) : pages.create(pageId);
      int from = cuts.start(piece);
      int to = cuts.end(piece);
      run.write(from, to, page);
      if (level == 0) {
        Page.setLeft(page, leftId);
        Page.setRight(page, rightId);
      }
      if (from <= inserted && inserted < to) {
        Page.setNextInsert(page, inserted + 1 - run.firstKeyed(from));
      }
      incoming.addChild(run.boundary(from), pageId, run.leaves(from, to));
      leftId = pageId;
      pageId = rightId;
    }
    if (level == 0) {
      if (!keepsLastId && outerRightId != Page.NONE) {
        Page.setLeft(pages.write(outerRightId), leftId);
      }
      addedLeaves = pieces - replaced;
      pages.state().leaves += addedLeaves;
    }
    if (pieces < replaced) {
      pages.free(lastId);
    }
    if (pieces == 1 && replaced == 1) {
      countLeavesAbove(level);
    } else if (isRoot(level)) {
      addRoot(level + 1);
    } else {
      replaceChildren(level + 1, first, replaced);
    }
  }

  /** Puts the incoming children in place of one or two of a page's. */
  private void replaceChildren(int level, int first, int replaced) {
    byte[] page = pages.write(path.pageId(level));
    int usedBefore = Page.usedBytes(page);
    if (replaced == 2) {
      Page.remove(page, first);
    }
    incoming.copyValue(0, page, Page.childAt(page, first));
    for (int next = 1; next < incoming.count(); next++) {
      if (!incoming.tryInsert(next, page, first + next - 1)) {
        makeRoom(level, page, first + next - 1, next, true);
        return;
      }
    }
    if (isRoot(level)) {
      dropNeedlessRoots();
    } else if (!mergeIfSparse(level, page, usedBefore)) {
      countLeavesAbove(level);
    }
  }

  private void countLeavesAbove(int level) {
    for (int above = level + 1; addedLeaves != 0 && above < pages.state().height; above++) {
      Page.addChildLeaves(pages.write(path.pageId(above)), path.child(above), addedLeaves);
    }
  }

  /** Puts the incoming children, which are the pieces of the root, under a new one. */
  private void addRoot(int level) {
    TreeState state = pages.state();
    run.clear(level);
    run.addRest(incoming, 0);
    state.height++;
    cuts.evenly(1);
    incoming.clear(level + 1);
    for (int piece = 0; piece < cuts.pieces(); piece++) {
      int from = cuts.start(piece);
      state.root = pages.newPageId();
      run.write(from, cuts.end(piece), pages.create(state.root));
      incoming.addChild(run.boundary(from), state.root, run.leaves(from, cuts.end(piece)));
    }
    if (cuts.pieces() > 1) {
      addRoot(level + 1);
    }
  }

  private void dropNeedlessRoots() {
    TreeState state = pages.state();
    while (state.height > 1 && Page.count(pages.read(state.root)) == 0) {
      int onlyChild = Page.childId(pages.read(state.root), 0);
      pages.free(state.root);
      state.root = onlyChild;
      state.height--;
    }
  }

  /** The emptier neighbour, under the same parent, of the path's page at a level. */
  private int emptierSibling(int level) {
    if (isRoot(level)) {
      return NO_ENTRY;
    }
    int child = path.child(level + 1);
    if (child == Page.count(pages.read(path.pageId(level + 1)))) {
      return child == 0 ? NO_ENTRY : child - 1;
    }
    return child > 0
            && fullness(childPage(level, child - 1)) <= fullness(childPage(level, child + 1))
        ? child - 1
        : child + 1;
  }

  private int fullness(byte[] page) {
    return Math.max(
        Page.usedBytes(page) * FULL / Page.BYTES, Page.count(page) * FULL / pageEntries);
  }

  private byte[] childPage(int level, int child) {
    return pages.read(childId(level, child));
  }

  private int childId(int level, int child) {
    return Page.childId(pages.read(path.pageId(level + 1)), child);
  }

  private boolean isRoot(int level) {
    return level == pages.state().height - 1;
  }
}
