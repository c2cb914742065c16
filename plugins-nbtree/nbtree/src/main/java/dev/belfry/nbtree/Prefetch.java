package dev.belfry.nbtree;

/** Starts loading parts of a page into the processor's cache, so that their misses overlap. */
final class Prefetch {
  static final int CACHE_LINE_BYTES = 64;

  private static final int MAX_TIES = 8;

  /** Not a constant, or the compiler would know that no byte equals it. */
  @SuppressWarnings("FieldCanBeFinal")
  private static int noByte = Integer.MAX_VALUE;

  private Prefetch() {}

  /**
   * Java has no prefetch, and the compiler drops a load whose value is not used, even an acquiring
   * one. So this tests the value, in a branch that the processor predicts and runs past.
   */
  static void at(byte[] page, int offset) {
    if (page[offset] == noByte) {
      throw new AssertionError();
    }
  }

  static void range(byte[] page, int from, int to) {
    for (int offset = from; offset < to; offset += CACHE_LINE_BYTES) {
      at(page, offset);
    }
    at(page, to - 1);
  }

  /** Three cache lines about an offset, which may be any number. */
  static void around(byte[] page, int offset) {
    at(page, offset & (Page.BYTES - 1));
    at(page, (offset + CACHE_LINE_BYTES) & (Page.BYTES - 1));
    at(page, (offset - CACHE_LINE_BYTES) & (Page.BYTES - 1));
  }

  /** The header, which comes with the array's length, and the hints. */
  static void header(byte[] page) {
    at(page, Page.PREFIX_AT);
  }

  /** What a scan reads first of a leaf: its header and its high key. */
  static void ends(byte[] leaf) {
    header(leaf);
    at(leaf, Page.END);
  }

  /** The slots that a search for this key will read. */
  static void slots(byte[] page, byte[] key) {
    int stretch = Page.stretchOf(page, key);
    int slots = Page.slots(page);
    int count = Page.count(page);
    range(
        page,
        slots + (stretch * count / Page.STRETCHES - 1) * Page.SLOT_BYTES,
        slots + ((stretch + 1) * count / Page.STRETCHES + 1) * Page.SLOT_BYTES);
  }

  /**
   * The keys that share this one's head, which a search would otherwise miss one after the other.
   */
  static void ties(byte[] leaf, byte[] key) {
    int slots = Page.slots(leaf);
    int first = Page.firstWithHeadOf(leaf, key);
    for (int entry = first; entry < first + MAX_TIES && Page.hasHeadOf(leaf, entry, key); entry++) {
      at(leaf, Page.suffixAt(leaf, slots, entry));
    }
  }
}
