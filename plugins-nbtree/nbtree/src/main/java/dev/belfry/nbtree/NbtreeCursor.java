package dev.belfry.nbtree;

import static java.util.Objects.requireNonNull;

import dev.belfry.spi.index.LeafCursor;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A cursor that pins the leaf it is on, and nothing else. */
final class NbtreeCursor implements LeafCursor {
  /**
   * A scan that has read this many leaves from the file since its last descent recycles its own
   * frame, so that it neither flushes the cache nor reads into cold memory.
   */
  private static final int LONG_SCAN_READS = 32;

  /**
   * Where cells are no larger, loading all their cache lines in order is quicker than picking some.
   */
  private static final int DENSE_CELL_BYTES = 192;

  private final PageReader pages;
  private final TreeState state;

  /** Whether a long scan recycles its frame even while the cache has room. */
  private final boolean onePass;

  private @Nullable LeafFinder finder;
  private @Nullable ReadAhead ahead;
  private @Nullable Image image;
  private byte[] page = Run.NO_KEY;
  private int pageId = Page.NONE;
  private int slots;
  private int reads;
  private boolean recycle;

  NbtreeCursor(PageReader pages, TreeState state, boolean onePass) {
    this.pages = pages;
    this.state = state;
    this.onePass = onePass;
  }

  @Override
  public void seek(byte[] key, int length) {
    reads = 0;
    enter(pages.leafOf(state, key, length, true));
    Prefetch.ends(page);
    slots = Page.slots(page);
  }

  @Override
  public void seekBefore(byte[] key, int length) {
    reads = 0;
    moveTo(pages.leafOf(state, key, length, false));
  }

  @Override
  public void seekLast() {
    reads = 0;
    moveTo(state.root);
    while (Page.level(page) > 0) {
      moveTo(Page.childId(page, Page.count(page)));
    }
  }

  @Override
  public void moveTo(long leafId) {
    enter(Math.toIntExact(leafId));
    slots = Page.slots(page);
  }

  /** Pins a page, without reading from it yet. */
  private void enter(int nextId) {
    pages.cache().file.checkOpen();
    close();
    pageId = nextId;
    Image next = pages.image(pageId);
    recycle = pages.cache().pin(next, ahead) && ++reads > LONG_SCAN_READS;
    if (recycle && ahead == null) {
      ahead = new ReadAhead(pages.cache().file);
    }
    image = next;
    page = next.bytes();
  }

  @Override
  public void findAll(byte[][] keys, int from, int to, IntConsumer found) {
    if (finder == null) {
      finder = new LeafFinder(pages, state);
    }
    for (int start = from; start < to; start += LeafFinder.MAX_KEYS) {
      int count = Math.min(to - start, LeafFinder.MAX_KEYS);
      int[] leafIds = finder.find(keys, start, count);
      for (int i = 0; i < count; i++) {
        if (image == null || leafIds[i] != pageId) {
          reads = 0;
          moveTo(leafIds[i]);
        }
        int entry = finder.entryOf(i, requireNonNull(image), keys[start + i]);
        if (entry >= 0) {
          found.accept(entry);
        }
      }
    }
  }

  @Override
  public long leafId() {
    return pageId;
  }

  @Override
  public long nextLeafId() {
    return Page.right(page);
  }

  @Override
  public long previousLeafId() {
    return Page.left(page);
  }

  @Override
  public byte @Nullable [] lowKey() {
    return Page.left(page) == Page.NONE ? null : Page.lowKey(page);
  }

  @Override
  public byte @Nullable [] highKey() {
    return Page.right(page) == Page.NONE ? null : Page.highKey(page);
  }

  @Override
  public int locate(byte[] key, int length) {
    return Page.locate(page, key, length);
  }

  @Override
  public int count() {
    return Page.count(page);
  }

  @Override
  public int lowerBound(byte[] key, int length, int from, int to) {
    return Page.lowerBound(page, key, length, from, to);
  }

  @Override
  public byte[] bytes() {
    return page;
  }

  @Override
  public int prefixOffset() {
    return Page.PREFIX_AT;
  }

  @Override
  public int prefixLength() {
    return Page.prefixLength(page);
  }

  @Override
  public int suffixOffset(int entry) {
    return Page.suffixAt(page, slots, entry);
  }

  @Override
  public int suffixLength(int entry) {
    return Page.suffixLength(page, slots, entry);
  }

  @Override
  public int valueOffset(int entry) {
    return Page.overflows(page, slots, entry) ? -1 : Page.valueAt(page, slots, entry);
  }

  @Override
  public void valueOffsets(int first, int count, int[] offsets) {
    if (count > 0) {
      int end = first + count;
      if (end == count()) {
        prefetchNextLeaf();
      }
      Prefetch.range(page, slots + first * Page.SLOT_BYTES, slots + end * Page.SLOT_BYTES);
      int cellsEnd = Page.cellEnd(page, slots, first);
      int cellsAt = Page.cellEnd(page, slots, end);
      if (cellsEnd - cellsAt <= count * DENSE_CELL_BYTES) {
        Prefetch.range(page, cellsAt, cellsEnd);
      }
      Page.valuesAt(page, slots, first, count, offsets);
    }
  }

  /** Lets the first misses on the leaf that a scan will step to overlap those on this one. */
  private void prefetchNextLeaf() {
    int nextId = Page.right(page);
    byte[] next = nextId == Page.NONE ? Run.NO_KEY : pages.image(nextId).bytes();
    if (next.length > 0) {
      Prefetch.ends(next);
      Prefetch.at(next, Page.END - Prefetch.CACHE_LINE_BYTES);
    }
  }

  @Override
  public int valueLength(int entry) {
    int at = Page.valueAt(page, slots, entry);
    return Page.overflows(page, slots, entry)
        ? Overflow.length(page, at)
        : Page.cellEnd(page, slots, entry) - at;
  }

  @Override
  public byte[] value(int entry) {
    return pages.value(page, entry);
  }

  @Override
  public void close() {
    Image held = image;
    if (held != null) {
      image = null;
      page = Run.NO_KEY;
      held.unpin();
      if (recycle && onePass) {
        pages.cache().evict(held);
      } else if (recycle) {
        pages.cache().evictIfFull(held);
      }
    }
  }
}
