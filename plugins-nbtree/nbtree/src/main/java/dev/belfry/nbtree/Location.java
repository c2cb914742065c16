package dev.belfry.nbtree;

import dev.belfry.spi.io.Checksums;

/** A pointer to a page in the file, as a {@code long}: its slot above its CRC-32C. */
final class Location {
  /** No page is in slot 0, which holds the header. */
  static final long NONE = 0;

  private Location() {}

  static long of(int slot, byte[] page, int at) {
    return ((long) slot << Integer.SIZE)
        | Integer.toUnsignedLong(Checksums.of(page, at, Page.BYTES));
  }

  static int slot(long location) {
    return (int) (location >>> Integer.SIZE);
  }

  static long offset(long location) {
    return (long) slot(location) * Page.BYTES;
  }
}
