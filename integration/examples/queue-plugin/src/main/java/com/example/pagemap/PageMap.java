package com.example.pagemap;

import dev.belfry.spi.queue.ByteQueue;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps the queue's pages in a map, by their number. */
final class PageMap implements ByteQueue {
  private final ConcurrentNavigableMap<Long, byte[]> pages = new ConcurrentSkipListMap<>();
  private final long capacity;
  private long allocatedEnd;
  private long head;

  PageMap(long capacity, long start) {
    this.capacity = capacity;
    this.allocatedEnd = start;
    this.head = start;
  }

  @Override
  public long capacity() {
    return capacity;
  }

  /** Memory is taken here, because an append must not fail. */
  @Override
  public synchronized void allocate(long end) {
    for (; allocatedEnd < end; allocatedEnd += PAGE_BYTES) {
      pages.put(ByteQueue.pageOf(allocatedEnd), new byte[PAGE_BYTES]);
    }
  }

  @Override
  public void append(byte[] source, int length) {
    for (int done = 0, step; done < length; done += step, head += step) {
      int at = (int) (head % PAGE_BYTES);
      step = Math.min(length - done, PAGE_BYTES - at);
      System.arraycopy(source, done, pages.get(ByteQueue.pageOf(head)), at, step);
    }
  }

  @Override
  public void read(long offset, byte[] target, int length) {
    for (int done = 0, step; done < length; done += step) {
      int at = (int) ((offset + done) % PAGE_BYTES);
      step = Math.min(length - done, PAGE_BYTES - at);
      System.arraycopy(pages.get(ByteQueue.pageOf(offset + done)), at, target, done, step);
    }
  }

  @Override
  public boolean trim(long tail) {
    pages.headMap(ByteQueue.pageOf(tail)).clear();
    return false;
  }

  @Override
  public void close() {
    pages.clear();
  }
}
