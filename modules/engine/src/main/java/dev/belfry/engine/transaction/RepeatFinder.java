package dev.belfry.engine.transaction;

import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.index.Store;
import dev.belfry.storage.sort.EntrySource;
import java.util.Arrays;

/** Watches an index's entries go by in key order, for two that break its uniqueness. */
final class RepeatFinder {
  private final EntryLayout layout;
  private final boolean unique;
  private final byte[] last = new byte[Store.MAX_KEY_BYTES];
  private int lastLength = -1;

  RepeatFinder(EntryLayout layout) {
    this.layout = layout;
    this.unique = layout.index().isUnique();
  }

  void refuseRepeat(EntrySource entry) {
    if (isRepeat(entry)) {
      throw KeyGuard.duplicate(layout, entry.key());
    }
  }

  /** Whether the current entry has the same unique key as the one before. */
  boolean isRepeat(EntrySource entry) {
    if (!unique) {
      return false;
    }
    int start = entry.offset();
    int length = layout instanceof IndexLayout secondary
        ? secondary.uniquePrefixLength(entry.bytes(), start)
        : entry.keyLength();
    boolean repeat = length >= 0
        && length == lastLength
        && Arrays.equals(last, 0, length, entry.bytes(), start, start + length);
    System.arraycopy(entry.bytes(), start, last, 0, Math.max(0, length));
    lastLength = length;
    return repeat;
  }
}
