package dev.belfry.nbtree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Gathers pages, and writes those that get adjacent slots with one call. For one thread. */
final class PageBatch {
  /** Large enough to write at the disk's speed, yet no humongous object for the collector. */
  private static final int PAGES = 32;

  private final PageFile file;
  private final byte[] pages = new byte[PAGES * Page.BYTES];
  private final List<LongConsumer> owners = new ArrayList<>();
  private final int[] slots = new int[PAGES];

  PageBatch(PageFile file) {
    this.file = file;
  }

  /** Copies a page. Once it is written, {@code owner} is given its location and owns the slot. */
  void add(byte[] page, LongConsumer owner) {
    System.arraycopy(page, 0, pages, owners.size() * Page.BYTES, Page.BYTES);
    owners.add(owner);
    if (owners.size() == PAGES) {
      write();
    }
  }

  /** Writes the pages that wait, without a flush. */
  void write() {
    int count = owners.size();
    for (int i = 0; i < count; i++) {
      slots[i] = file.slots.allocate();
    }
    int done = 0;
    try {
      while (done < count) {
        int end = done + 1;
        while (end < count && slots[end] == slots[end - 1] + 1) {
          end++;
        }
        file.writeSlots(slots[done], pages, done * Page.BYTES, end - done);
        for (; done < end; done++) {
          owners.get(done).accept(Location.of(slots[done], pages, done * Page.BYTES));
        }
      }
    } finally {
      for (int i = done; i < count; i++) {
        file.slots.release(slots[i]);
      }
      owners.clear();
    }
  }
}
