package dev.belfry.nbtree;

import dev.belfry.api.BelfryException;

/**
 * Reads for a long scan. While its pages lie in ascending slots, as a bulk load or a compaction
 * leaves them, one call fetches several. For one thread.
 *
 * <p>A slot that is fetched early may be rewritten before its turn. The checksum in the page's
 * location tells, as it does of a lost write, and the page is then read again.
 */
final class ReadAhead {
  /** Enough that the call costs little beside the copy, and few enough for a core's own cache. */
  private static final int PAGES = 16;

  private final PageFile file;
  private final byte[] pages = new byte[PAGES * Page.BYTES];
  private int firstSlot = -PAGES;
  private int lastSlotAsked;

  /** How many slots in a row have each followed the one before. */
  private int streak;

  ReadAhead(PageFile file) {
    this.file = file;
  }

  /** As {@link PageFile#read}. */
  void read(long location, byte[] page) {
    int slot = Location.slot(location);
    streak = slot == lastSlotAsked + 1 ? streak + 1 : 0;
    lastSlotAsked = slot;
    if (!holds(slot) && streak >= PAGES / 2) {
      fetch(slot);
    }
    if (!holds(slot) || !file.take(location, pages, (slot - firstSlot) * Page.BYTES, page)) {
      file.read(location, page);
    }
  }

  private boolean holds(int slot) {
    return slot >= firstSlot && slot < firstSlot + PAGES;
  }

  private void fetch(int slot) {
    try {
      file.readBytes((long) slot * Page.BYTES, pages);
      firstSlot = slot;
    } catch (BelfryException e) {
      // Mostly the file's end. If the fault is in a page that is wanted, its own read reports it.
      firstSlot = -PAGES;
      streak = 0;
    }
  }
}
