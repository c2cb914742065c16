package dev.belfry.nbtree;

import dev.belfry.api.BelfryException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Walks a tree once, reading from the file whatever is there, and lists its faults. */
final class TreeChecker {
  private static final int UNKNOWN = -2;

  private final PageReader pages;
  private final TreeState state;
  private final List<String> faults = new ArrayList<>();
  private final BitSet reached = new BitSet();
  private final byte[] overflowPage = new byte[Page.BYTES];

  private boolean skippedPages;
  private int previousLeaf = Page.NONE;
  private int expectedLeaf = UNKNOWN;
  private long entries;

  TreeChecker(PageReader pages, TreeState state) {
    this.pages = pages;
    this.state = state;
  }

  List<String> check() {
    byte[][] buffers = new byte[state.height][Page.BYTES];
    visit(buffers, state.root, state.height - 1, Run.NO_KEY, Run.NO_KEY, state.leaves);
    if (!skippedPages) {
      expect(expectedLeaf == Page.NONE, previousLeaf, "is the last leaf, but has a right link");
      expect(entries == state.size, state.root, "is the root of a miscounted number of entries");
      expect(reached.cardinality() == state.pages, state.root, "is the root of miscounted pages");
      for (int pageId = 0; pageId < pages.table().idLimit(); pageId++) {
        expect(reached.get(pageId) || !exists(pageId), pageId, "cannot be reached");
      }
    }
    return faults;
  }

  private void visit(byte[][] buffers, int pageId, int level, byte[] low, byte[] high, int leaves) {
    byte[] page = buffers[level];
    if (!read(pageId, page) || !expect(Page.level(page) == level, pageId, "has the wrong level")) {
      skippedPages = true;
      previousLeaf = UNKNOWN;
      expectedLeaf = UNKNOWN;
      return;
    }
    checkKeys(pageId, page, low, high);
    int counted = 1;
    if (level == 0) {
      checkLeaf(pageId, page, low, high);
    } else {
      counted = 0;
      int last = Page.count(page);
      for (int child = 0; child <= last; child++) {
        counted += Page.childLeaves(page, child);
        visit(
            buffers,
            Page.childId(page, child),
            level - 1,
            child == 0 ? low : Page.key(page, child - 1),
            child == last ? high : Page.key(page, child),
            Page.childLeaves(page, child));
      }
    }
    expect(counted == leaves, pageId, "has not as many leaves as its parent says");
  }

  private void checkKeys(int pageId, byte[] page, byte[] low, byte[] high) {
    byte[] previous = low;
    int count = Page.count(page);
    for (int entry = 0; entry < count; entry++) {
      byte[] key = Page.key(page, entry);
      int order = Arrays.compareUnsigned(previous, key);
      boolean sound = (order < 0 || (order == 0 && entry == 0))
          && Page.search(page, key, key.length, entry, entry + 1) == entry
          && Page.search(page, key, key.length, 0, count) == entry;
      if (!sound) {
        expect(false, pageId, "has entry " + entry + " out of order, or with a wrong head or hint");
        return;
      }
      previous = key;
    }
    expect(
        high.length == 0 || Arrays.compareUnsigned(previous, high) < 0,
        pageId,
        "has a key that is not below its high key");
  }

  private void checkLeaf(int pageId, byte[] page, byte[] low, byte[] high) {
    expect(Arrays.equals(Page.lowKey(page), low), pageId, "has the wrong low key");
    expect(Arrays.equals(Page.highKey(page), high), pageId, "has the wrong high key");
    expect(
        previousLeaf == UNKNOWN || Page.left(page) == previousLeaf,
        pageId,
        "has the wrong left link");
    expect(
        expectedLeaf == UNKNOWN || expectedLeaf == pageId,
        previousLeaf,
        "has the wrong right link");
    previousLeaf = pageId;
    expectedLeaf = Page.right(page);
    entries += Page.count(page);
    int slots = Page.slots(page);
    for (int entry = 0; entry < Page.count(page); entry++) {
      if (Page.overflows(page, slots, entry)) {
        checkOverflow(pageId, page, Page.valueAt(page, slots, entry));
      }
    }
  }

  private void checkOverflow(int leafId, byte[] leaf, int referenceAt) {
    int pageId = Overflow.firstPage(leaf, referenceAt);
    for (int left = Overflow.pageCount(leaf, referenceAt); left > 0; left--) {
      if (!read(pageId, overflowPage)) {
        skippedPages = true;
        return;
      }
      pageId = Overflow.nextPage(overflowPage);
    }
    expect(pageId == Page.NONE, leafId, "has a value whose chain is too long");
  }

  private boolean read(int pageId, byte[] page) {
    if (!expect(exists(pageId), pageId, "is linked to, but free")
        || !expect(!reached.get(pageId), pageId, "is linked to twice")) {
      return false;
    }
    reached.set(pageId);
    try {
      return expect(pages.cache().copyVerified(pages.image(pageId), page), pageId, "is lost");
    } catch (BelfryException e) {
      pages.cache().file.checkOpen();
      return expect(false, pageId, "cannot be read: " + e.getMessage());
    }
  }

  private boolean exists(int pageId) {
    return pageId >= 0
        && pageId < pages.table().idLimit()
        && pages.table().find(pageId, pages.version()) != null;
  }

  private boolean expect(boolean holds, int pageId, String otherwise) {
    if (!holds) {
      faults.add("page " + pageId + " " + otherwise);
    }
    return holds;
  }
}
