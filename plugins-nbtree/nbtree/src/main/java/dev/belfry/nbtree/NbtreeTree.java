package dev.belfry.nbtree;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one tree as of one version. */
final class NbtreeTree implements Tree {
  private final PageReader pages;
  private final TreeState state;
  private final Checkpoints checkpoints;

  /** A place among the entries: a leaf's rank, and how many of its entries come before. */
  private record Place(int leaf, int entry, int count) {}

  NbtreeTree(PageReader pages, TreeState state, Checkpoints checkpoints) {
    this.pages = pages;
    this.state = state;
    this.checkpoints = checkpoints;
  }

  /** A tree of one empty leaf, which is pinned for good in a frame that is not the pool's. */
  static NbtreeTree empty(PageCache cache, Checkpoints checkpoints) {
    Image leaf = new Image(0, Location.NONE);
    leaf.occupy(new FramePool.Frame());
    Page.formatEmpty(leaf.bytes());
    PageTable table = new PageTable(0);
    TreeState state = new TreeState(0);
    state.root = table.newPageId();
    state.pages = 1;
    table.push(state.root, leaf);
    return new NbtreeTree(new PageReader(cache, table, 0), state, checkpoints);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    pages.cache().file.checkOpen();
    return pages.get(state, key);
  }

  @Override
  public LeafCursor cursor() {
    return new NbtreeCursor(pages, state, false);
  }

  @Override
  public LeafCursor onePassCursor() {
    return new NbtreeCursor(pages, state, true);
  }

  @Override
  public long size() {
    return state.size;
  }

  @Override
  public long estimate(byte @Nullable [] low, byte @Nullable [] high) {
    if (low == null && high == null) {
      return state.size;
    }
    Place from = low == null ? new Place(-1, 0, 0) : placeOf(low);
    Place to = high == null ? new Place(state.leaves, 0, 0) : placeOf(high);
    if (from.leaf >= to.leaf) {
      return from.leaf == to.leaf ? Math.max(0, to.entry - from.entry) : 0;
    }
    double between = (to.leaf - from.leaf - 1.0) * state.size / state.leaves;
    return Math.min(state.size, from.count - from.entry + Math.round(between) + to.entry);
  }

  private Place placeOf(byte[] key) {
    try (LeafCursor cursor = cursor()) {
      cursor.seek(key, key.length);
      int count = cursor.count();
      return new Place(leafRank(key, true), cursor.lowerBound(key, key.length, 0, count), count);
    }
  }

  @Override
  public List<byte[]> splitKeys(byte @Nullable [] low, byte @Nullable [] high, int parts) {
    int first = low == null ? 0 : leafRank(low, true);
    long leaves = (high == null ? state.leaves - 1L : leafRank(high, false)) - first + 1;
    long pieces = Math.min(parts, leaves);
    List<byte[]> keys = new ArrayList<>();
    for (long piece = 1; piece < pieces; piece++) {
      keys.add(lowKeyOfLeaf((int) (first + piece * leaves / pieces)));
    }
    return keys;
  }

  /** How many leaves lie before the one that {@link PageReader#leafOf} finds. */
  private int leafRank(byte[] key, boolean inclusive) {
    int rank = 0;
    int pageId = state.root;
    for (int level = state.height - 1; level > 0; level--) {
      Image image = pages.pin(pageId);
      byte[] page = image.bytes();
      int child = Page.childOf(page, key, key.length, inclusive);
      if (level == 1) {
        rank += child;
      } else {
        for (int before = 0; before < child; before++) {
          rank += Page.childLeaves(page, before);
        }
      }
      pageId = Page.childId(page, child);
      image.unpin();
    }
    return rank;
  }

  /** The separator before a leaf that is not the first. */
  private byte[] lowKeyOfLeaf(int rank) {
    int skip = rank;
    for (int pageId = state.root; ; ) {
      Image image = pages.pin(pageId);
      try {
        byte[] page = image.bytes();
        if (Page.level(page) == 1) {
          return Page.key(page, skip - 1); // each child is one leaf, so there is nothing to add up
        }
        int child = 0;
        while (skip >= Page.childLeaves(page, child)) {
          skip -= Page.childLeaves(page, child++);
        }
        if (skip == 0) {
          return Page.key(page, child - 1);
        }
        pageId = Page.childId(page, child);
      } finally {
        image.unpin();
      }
    }
  }

  @Override
  public Map<String, Long> statistics() {
    return Map.of(
        "height", (long) state.height,
        "leaves", (long) state.leaves,
        "pages", (long) state.pages,
        "bytes", (long) state.pages * Page.BYTES);
  }

  @Override
  public List<String> check() {
    pages.cache().file.checkOpen();
    List<String> faults = new ArrayList<>(checkpoints.check());
    faults.addAll(new TreeChecker(pages, state).check());
    return faults;
  }
}
