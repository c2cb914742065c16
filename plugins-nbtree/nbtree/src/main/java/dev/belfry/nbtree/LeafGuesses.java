package dev.belfry.nbtree;

import org.jspecify.annotations.Nullable;

/**
 * Guesses where in memory a get will find its entry. The image, the leaf's header, the slot and the
 * cell are each found from the one before, so without a guess they are four cache misses in a row.
 *
 * <p>It remembers the frame and the extent that a get last saw for each page id, and assumes that
 * keys are evenly spread. A wrong guess only wastes a load, so any thread reads and writes here
 * without ordering. The store forgets its guesses when the cache drops frames, which they would
 * otherwise keep in the heap.
 */
final class LeafGuesses {
  static final LeafGuesses NONE = new LeafGuesses(0);

  private final byte[] @Nullable [] frames;

  /** Where the slots end, above where the cells start. */
  private final int[] extents;

  LeafGuesses(int pageIds) {
    frames = new byte[pageIds][];
    extents = new int[pageIds];
  }

  boolean covers(int pageId) {
    return pageId < extents.length;
  }

  /** Starts loading the entry at a {@linkplain Page#placeInChild place}, and its neighbours. */
  void prefetch(int pageId, int place) {
    byte[] frame = frames[pageId];
    if (frame != null) {
      int slotsEnd = extents[pageId] >>> Character.SIZE;
      int cellsAt = (char) extents[pageId];
      int slot = Page.PREFIX_AT + (slotsEnd - Page.PREFIX_AT) * place / Page.PLACES;
      int cellEnd = Page.END - (Page.END - cellsAt) * place / Page.PLACES;
      Prefetch.header(frame);
      Prefetch.around(frame, cellEnd - Prefetch.CACHE_LINE_BYTES);
      Prefetch.around(frame, slot);
    }
  }

  /** Writes only on a change, which keeps the arrays' cache lines shared among cores. */
  void remember(int pageId, byte[] leaf) {
    int slots = Page.slots(leaf);
    int count = Page.count(leaf);
    int slotsEnd = slots + count * Page.SLOT_BYTES;
    if (frames[pageId] != leaf || extents[pageId] >>> Character.SIZE != slotsEnd) {
      frames[pageId] = leaf;
      extents[pageId] = (slotsEnd << Character.SIZE) | Page.cellEnd(leaf, slots, count);
    }
  }
}
