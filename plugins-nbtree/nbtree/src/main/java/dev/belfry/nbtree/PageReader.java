package dev.belfry.nbtree;

import org.jspecify.annotations.Nullable;

/** Finds one tree's pages as of one version. Thread-safe. */
record PageReader(PageCache cache, PageTable table, long version) {
  /** A step is {@code place:16 child:16 child's id:32}. */
  private static final int PLACE_SHIFT = 48;

  Image image(int pageId) {
    Image image = table.find(pageId, version);
    if (image == null) {
      throw PageCache.snapshotClosed();
    }
    return image;
  }

  /** A page that the caller unpins. */
  Image pin(int pageId) {
    Image image = image(pageId);
    cache.pin(image);
    return image;
  }

  /** The id of the last leaf whose low key is below the key or, if inclusive, equal to it. */
  int leafOf(TreeState state, byte[] key, int length, boolean inclusive) {
    return childId(lastStep(state, key, length, inclusive));
  }

  private long lastStep(TreeState state, byte[] key, int length, boolean inclusive) {
    long step = state.root;
    for (int level = state.height - 1; level > 0; level--) {
      step = step(childId(step), key, length, inclusive);
    }
    return step;
  }

  /**
   * One step of a descent, to be taken apart by {@link #child}, {@link #childId} and
   * {@link #place}. It first tries without a pin, since pinning the root would make all cores write
   * to one cache line.
   */
  long step(int pageId, byte[] key, int length, boolean inclusive) {
    Image image = image(pageId);
    long observed = image.observe();
    try {
      if (image.isUnmovedSince(observed)) {
        long step = stepIn(image.bytes(), key, length, inclusive);
        if (image.isUnmovedSince(observed)) {
          return step;
        }
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      // A frame that is recycled during the search holds arbitrary offsets.
      if (image.isUnmovedSince(observed)) {
        throw e;
      }
    }
    cache.pin(image);
    try {
      return stepIn(image.bytes(), key, length, inclusive);
    } finally {
      image.unpin();
    }
  }

  /**
   * A copy of a key's value, or null. Like {@link #step} it first tries without a pin, to spare two
   * fences. A value that overflows is read under one, since its page ids are followed.
   */
  byte @Nullable [] get(TreeState state, byte[] key) {
    long step = lastStep(state, key, key.length, true);
    int leafId = childId(step);
    LeafGuesses guesses = table.guessesFor(leafId);
    guesses.prefetch(leafId, place(step));
    Image image = image(leafId);
    long observed = image.observe();
    try {
      if (image.isUnmovedSince(observed)) {
        byte[] leaf = image.bytes();
        Prefetch.header(leaf);
        int entry = Page.search(leaf, key, key.length, 0, Page.count(leaf));
        boolean inPlace = entry < 0 || !Page.overflows(leaf, Page.slots(leaf), entry);
        byte[] value = entry >= 0 && inPlace ? Page.cellValue(leaf, entry) : null;
        if (inPlace && image.isUnmovedSince(observed)) {
          cache.hits.increment();
          guesses.remember(leafId, leaf);
          return value;
        }
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      if (image.isUnmovedSince(observed)) {
        throw e;
      }
    }
    cache.pin(image);
    try {
      int entry = Page.search(image.bytes(), key, key.length, 0, Page.count(image.bytes()));
      return entry < 0 ? null : value(image.bytes(), entry);
    } finally {
      image.unpin();
    }
  }

  /** A copy of an entry's value, from a leaf that is pinned. */
  byte[] value(byte[] leaf, int entry) {
    int slots = Page.slots(leaf);
    return Page.overflows(leaf, slots, entry)
        ? Overflow.read(this, leaf, Page.valueAt(leaf, slots, entry))
        : Page.cellValue(leaf, entry);
  }

  static int child(long step) {
    return (char) (step >>> Integer.SIZE);
  }

  /** About where the key lies among the child's, as in {@link Page#placeInChild}. */
  private static int place(long step) {
    return (int) (step >>> PLACE_SHIFT);
  }

  static int childId(long step) {
    return (int) step;
  }

  private static long stepIn(byte[] page, byte[] key, int length, boolean inclusive) {
    int child = Page.childOf(page, key, length, inclusive);
    return ((long) Page.placeInChild(page, child, key, length) << PLACE_SHIFT)
        | ((long) child << Integer.SIZE)
        | Integer.toUnsignedLong(Page.childId(page, child));
  }
}
