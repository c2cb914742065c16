package dev.belfry.nbtree;

import java.util.Arrays;

/**
 * Finds the leaves of several keys at once, and brings their entries into the processor's cache.
 * One descent is a chain of cache misses, each waiting for the last. Taking all the keys through a
 * stage before the next lets the misses of different keys overlap.
 *
 * <p>The stages pin no page and read none from the file. What they see counts only if the page
 * turns out to have stayed in its frame.
 */
final class LeafFinder {
  /** A few times the misses that a core can have under way; their lines all fit its first cache. */
  static final int MAX_KEYS = 32;

  /** So many stay in a core's own cache, where staging would only repeat the search. */
  private static final int CACHED_INNER_PAGES = 128;

  private final PageReader pages;
  private final TreeState state;
  private final int[] pageIds = new int[MAX_KEYS];
  private final long[] observed = new long[MAX_KEYS];
  private final int[] entries = new int[MAX_KEYS];
  private final byte[][] frames = new byte[MAX_KEYS][];

  /** How many of the keys have been through the last stage. */
  private int searched;

  LeafFinder(PageReader pages, TreeState state) {
    this.pages = pages;
    this.state = state;
  }

  /** The leaf ids of {@code count} keys from {@code first} on, valid until the next call. */
  int[] find(byte[][] keys, int first, int count) {
    Arrays.fill(pageIds, state.root);
    searched = 0;
    for (int level = state.height - 1; level > 0; level--) {
      for (int i = 0; i < count; i++) {
        byte[] key = keys[first + i];
        pageIds[i] = PageReader.childId(pages.step(pageIds[i], key, key.length, true));
      }
      if (level == 1 || state.pages - state.leaves > CACHED_INNER_PAGES) {
        prefetchPages(keys, first, count, level == 1);
      }
    }
    return pageIds;
  }

  /** The result of a search for key {@code i} of the last call, in its leaf, which is pinned. */
  int entryOf(int i, Image leaf, byte[] key) {
    return i < searched && leaf.isUnmovedSince(observed[i])
        ? entries[i]
        : Page.search(leaf.bytes(), key, key.length, 0, Page.count(leaf.bytes()));
  }

  private void prefetchPages(byte[][] keys, int first, int count, boolean leaves) {
    for (int i = 0; i < count; i++) {
      Image image = pages.image(pageIds[i]);
      observed[i] = image.observe();
      frames[i] = image.bytes();
    }
    try {
      for (int i = 0; i < count; i++) {
        if (frames[i].length > 0) {
          Prefetch.header(frames[i]);
        }
      }
      for (int i = 0; i < count; i++) {
        if (frames[i].length > 0) {
          Prefetch.slots(frames[i], keys[first + i]);
        }
      }
      for (int i = 0; leaves && i < count; i++) {
        if (frames[i].length > 0) {
          Prefetch.ties(frames[i], keys[first + i]);
        }
      }
      for (int i = 0; leaves && i < count; i++) {
        if (frames[i].length > 0) {
          entries[i] = prefetchCell(frames[i], keys[first + i]);
        }
        searched++;
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException recycled) {
      // A frame that is recycled during the search holds arbitrary offsets.
    }
  }

  private static int prefetchCell(byte[] leaf, byte[] key) {
    int entry = Page.search(leaf, key, key.length, 0, Page.count(leaf));
    if (entry >= 0) {
      int slots = Page.slots(leaf);
      Prefetch.at(leaf, Page.suffixAt(leaf, slots, entry));
      Prefetch.at(leaf, Page.cellEnd(leaf, slots, entry) - 1);
    }
    return entry;
  }
}
