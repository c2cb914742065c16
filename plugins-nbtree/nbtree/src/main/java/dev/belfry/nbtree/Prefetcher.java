package dev.belfry.nbtree;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Brings leaves that are about to be read into the processor's cache. It pins no leaf and reads
 * none from the file: what it sees is thrown away, so a recycled frame does no harm.
 */
final class Prefetcher {
  private static final VarHandle BYTE = MethodHandles.arrayElementVarHandle(byte[].class);

  private Prefetcher() {}

  /** Takes all the keys through each stage before the next, so that their cache misses overlap. */
  static void leavesOf(PageReader pages, TreeState state, byte[][] keys, int from, int to) {
    int[] ids = new int[to - from];
    byte[][] leaves = new byte[ids.length][];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = pages.leafOf(state, keys[from + i], keys[from + i].length, true);
    }
    for (int i = 0; i < ids.length; i++) {
      leaves[i] = pages.image(ids[i]).bytes();
    }
    for (byte[] leaf : leaves) {
      if (leaf.length > 0) {
        touch(leaf, Page.END - 1);
      }
    }
    for (byte[] leaf : leaves) {
      if (leaf.length > 0) {
        Page.prefetch(leaf);
      }
    }
    for (int i = 0; i < ids.length; i++) {
      if (leaves[i].length > 0) {
        touchCell(leaves[i], keys[from + i]);
      }
    }
  }

  private static void touchCell(byte[] leaf, byte[] key) {
    try {
      int count = Page.count(leaf);
      int entry = Math.min(Page.lowerBound(leaf, key, key.length, 0, count), count - 1);
      int slots = Page.slots(leaf);
      touch(leaf, Page.suffixAt(leaf, slots, entry));
      touch(leaf, Page.cellEnd(leaf, slots, entry) - 1);
    } catch (IndexOutOfBoundsException | IllegalArgumentException recycled) {
      // A frame that is recycled during the search holds arbitrary offsets.
    }
  }

  private static void touch(byte[] page, int at) {
    byte unused = (byte) BYTE.getAcquire(page, at);
  }
}
