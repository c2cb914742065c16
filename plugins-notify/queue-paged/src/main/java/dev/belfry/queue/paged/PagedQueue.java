package dev.belfry.queue.paged;

import static dev.belfry.spi.queue.ByteQueue.pageOf;

import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Reservation;
import dev.belfry.spi.queue.ByteQueue;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The newest pages, in frames that are recycled; older ones are left to {@link Segments}. */
final class PagedQueue implements ByteQueue {
  /** Pages spilled together, which makes a write large enough to be cheap. */
  private static final int SPILL_PAGES = 32;

  private final Segments segments;
  private final long capacity;
  private final long cachePages;

  // Written under the publish lock.
  private long head;
  private volatile long fullPagesEnd;
  private volatile long tailPage;

  // Written under the monitor. A page's frame is at its number modulo the table's length.
  private volatile byte[] @Nullable [] frames = new byte[4][];
  private volatile long firstCached;
  private volatile long allocatedEnd;
  private final ArrayDeque<byte[]> spareFrames = new ArrayDeque<>();
  private byte @Nullable [] spillBuffer;
  private @Nullable Reservation memory;

  PagedQueue(Segments segments, long capacity, long cachePages, long start) {
    this.segments = segments;
    this.capacity = capacity;
    this.cachePages = cachePages;
    this.head = start;
    this.allocatedEnd = start;
    this.fullPagesEnd = pageOf(start);
    this.tailPage = pageOf(start);
    this.firstCached = pageOf(start);
  }

  @Override
  public synchronized void useMemory(MemoryBudget budget) {
    memory = budget.reserve("the paged queue");
  }

  @Override
  public long capacity() {
    return capacity;
  }

  @Override
  public void allocate(long end) {
    if (end > allocatedEnd) {
      extend(end);
    }
  }

  /** Only prepared commits that are larger than the cache take it over its size, until spilled. */
  private synchronized void extend(long end) {
    long endPage = pageOf(end + PAGE_BYTES - 1);
    evictBefore(tailPage);
    while (endPage - firstCached > cachePages && firstCached < fullPagesEnd) {
      spill((int) Math.min(SPILL_PAGES, fullPagesEnd - firstCached));
    }
    reserve(endPage - firstCached);
    for (long page = pageOf(allocatedEnd); page < endPage; page++) {
      if (page - firstCached == frames.length) {
        growTable(page);
      }
      byte[] spare = spareFrames.poll();
      byte[] @Nullable [] table = frames;
      table[slotOf(page, table)] = spare == null ? new byte[PAGE_BYTES] : spare;
      allocatedEnd = (page + 1) * PAGE_BYTES;
    }
  }

  /** The cache is taken even from a budget that is full, and only a large commit is refused. */
  private void reserve(long pages) {
    if (memory != null) {
      long ownBytes = Math.min(pages, cachePages + SPILL_PAGES) * PAGE_BYTES;
      if (ownBytes > memory.bytes()) {
        memory.overdraw(ownBytes - memory.bytes());
      }
      memory.resize(pages * PAGE_BYTES);
    }
  }

  private void spill(int pages) {
    if (spillBuffer == null) {
      spillBuffer = new byte[SPILL_PAGES * PAGE_BYTES];
    }
    for (int i = 0; i < pages; i++) {
      System.arraycopy(frameOf(firstCached + i), 0, spillBuffer, i * PAGE_BYTES, PAGE_BYTES);
    }
    segments.write(firstCached, spillBuffer, pages);
    evictBefore(firstCached + pages);
  }

  private void evictBefore(long page) {
    long first = firstCached;
    if (first >= page) {
      return;
    }
    firstCached = page;
    VarHandle.storeStoreFence(); // Readers must be able to tell before any frame changes.
    byte[] @Nullable [] table = frames;
    for (long evicted = first; evicted < page; evicted++) {
      if (spareFrames.size() < Math.min(cachePages, 2 * SPILL_PAGES)) {
        spareFrames.push(frameOf(evicted));
      }
      table[slotOf(evicted, table)] = null;
    }
  }

  private void growTable(long endPage) {
    byte[] @Nullable [] larger = new byte[frames.length * 2][];
    for (long page = firstCached; page < endPage; page++) {
      larger[slotOf(page, larger)] = frameOf(page);
    }
    frames = larger;
  }

  @Override
  public void append(byte[] source, int length) {
    for (int done = 0, step; done < length; done += step) {
      int at = (int) (head % PAGE_BYTES);
      step = Math.min(length - done, PAGE_BYTES - at);
      System.arraycopy(source, done, frameOf(pageOf(head)), at, step);
      head += step;
      if (at + step == PAGE_BYTES) {
        fullPagesEnd = pageOf(head);
      }
    }
  }

  @Override
  public void read(long offset, byte[] target, int length) {
    for (int done = 0, step; done < length; done += step) {
      long from = offset + done;
      int at = (int) (from % PAGE_BYTES);
      step = Math.min(length - done, PAGE_BYTES - at);
      if (!readCached(pageOf(from), at, target, done, step)) {
        step = (int) Math.min(length - done, firstCached * PAGE_BYTES - from);
        segments.read(from, target, done, step);
      }
    }
  }

  private boolean readCached(long page, int at, byte[] target, int targetAt, int length) {
    if (page >= firstCached) {
      byte[] @Nullable [] table = frames;
      byte[] frame = table[slotOf(page, table)];
      if (frame != null) {
        System.arraycopy(frame, at, target, targetAt, length);
      }
      VarHandle.acquireFence();
    }
    return page >= firstCached;
  }

  @Override
  public boolean trim(long tail) {
    tailPage = pageOf(tail);
    return segments.hasFileBefore(tailPage);
  }

  @Override
  public void reclaim() {
    segments.deleteBefore(tailPage);
  }

  @Override
  public void close() {
    synchronized (this) {
      reserve(0);
      memory = null;
    }
    segments.close();
  }

  private byte[] frameOf(long page) {
    byte[] @Nullable [] table = frames;
    return Objects.requireNonNull(table[slotOf(page, table)], "the page is not allocated");
  }

  private static int slotOf(long page, byte[] @Nullable [] table) {
    return (int) page & (table.length - 1);
  }
}
