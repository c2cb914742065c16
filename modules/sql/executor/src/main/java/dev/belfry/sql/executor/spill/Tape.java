package dev.belfry.sql.executor.spill;

import static dev.belfry.sql.executor.spill.SpillFile.PAGE_BYTES;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bytes in the pages of a spill file. Once nothing more is appended, any thread may read them. */
final class Tape {
  private final SpillFile spill;
  private final Set<Tape> open;
  private int[] pages = new int[4];
  private int pageCount;

  /** The page that is being filled. */
  private byte @Nullable [] tail;

  private long size;

  /** It is one of {@code open} until it is closed. */
  Tape(SpillFile spill, Set<Tape> open) {
    this.spill = spill;
    this.open = open;
    spill.buffers.overdraw(PAGE_BYTES);
    tail = new byte[PAGE_BYTES];
    open.add(this);
  }

  long size() {
    return size;
  }

  void append(byte[] source, int length) {
    byte[] page = requireNonNull(tail);
    for (int done = 0; done < length; ) {
      int offset = (int) (size % PAGE_BYTES);
      int count = Math.min(length - done, PAGE_BYTES - offset);
      System.arraycopy(source, done, page, offset, count);
      done += count;
      size += count;
      if (offset + count == PAGE_BYTES) {
        writePage(page, PAGE_BYTES);
      }
    }
  }

  /** Nothing more can be appended. */
  void seal() {
    if (tail != null && size % PAGE_BYTES > 0) {
      writePage(tail, (int) (size % PAGE_BYTES));
    }
    dropTail();
  }

  void read(long position, byte[] target, int length) {
    for (int done = 0; done < length; ) {
      int page = (int) ((position + done) / PAGE_BYTES);
      int offset = (int) ((position + done) % PAGE_BYTES);
      int count = Math.min(length - done, PAGE_BYTES - offset);
      if (page == pageCount) {
        System.arraycopy(requireNonNull(tail), offset, target, done, count);
      } else {
        spill.file.read((long) pages[page] * PAGE_BYTES + offset, target, done, count);
      }
      done += count;
    }
  }

  void close() {
    dropTail();
    while (pageCount > 0) {
      spill.takeBack(pages[--pageCount]);
    }
    open.remove(this);
  }

  private void writePage(byte[] bytes, int length) {
    pages = Ints.ensureCapacity(pages, pageCount + 1, pageCount);
    pages[pageCount] = spill.lend();
    spill.file.write((long) pages[pageCount++] * PAGE_BYTES, bytes, 0, length);
  }

  private void dropTail() {
    if (tail != null) {
      tail = null;
      spill.buffers.shrink(PAGE_BYTES);
    }
  }
}
