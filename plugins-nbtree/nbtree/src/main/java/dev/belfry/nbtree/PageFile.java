package dev.belfry.nbtree;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store's file, as slots of one page each. Thread-safe. */
final class PageFile implements AutoCloseable {
  private static final String NAME = "pages";
  private static final Logger LOG = LoggerFactory.getLogger(PageFile.class);

  final SlotMap slots = new SlotMap();

  private final DiskFile file;
  private final LongAdder pagesRead = new LongAdder();
  private final LongAdder pagesWritten = new LongAdder();

  /** Keeps a write to a slot that was just allocated from racing a truncation. */
  private final ReadWriteLock lengthLock = new ReentrantReadWriteLock();

  /** The system reports a lost write to one flush only, so flushes must not overlap. */
  private final Object flushLock = new Object();

  private volatile @Nullable IOException flushFailure;
  private volatile boolean closed;

  private PageFile(DiskFile file) {
    this.file = file;
  }

  static PageFile create(Directory directory) {
    try {
      directory.create(NAME).close();
    } catch (IOException e) {
      throw DiskErrors.failed("create an index in " + directory.location(), e);
    }
    return open(directory);
  }

  static PageFile open(Directory directory) {
    try {
      directory.flush();
      return new PageFile(directory.open(NAME));
    } catch (IOException e) {
      throw DiskErrors.failed("open the index in " + directory.location(), e);
    }
  }

  String name() {
    return file.location();
  }

  /** Reads a page and verifies its checksum. */
  void read(long location, byte[] page) {
    readBytes(Location.offset(location), page);
    pagesRead.increment();
    if (Location.of(Location.slot(location), page, 0) != location) {
      throw DiskErrors.damaged(name(), Location.offset(location), "a page fails its checksum");
    }
  }

  /** Copies a page out of bytes that were read earlier; false if they are not that page. */
  boolean take(long location, byte[] pages, int at, byte[] page) {
    if (Location.of(Location.slot(location), pages, at) != location) {
      return false;
    }
    System.arraycopy(pages, at, page, 0, Page.BYTES);
    pagesRead.increment();
    return true;
  }

  /** Writes a page to a free slot, which the caller then owns. */
  long write(byte[] page) {
    int slot = slots.allocate();
    try {
      writeSlots(slot, page, 0, 1);
    } catch (BelfryException e) {
      slots.release(slot);
      throw e;
    }
    return Location.of(slot, page, 0);
  }

  void writeSlots(int firstSlot, byte[] pages, int at, int count) {
    writeBytes((long) firstSlot * Page.BYTES, pages, at, count * Page.BYTES);
    pagesWritten.add(count);
  }

  void release(long location) {
    if (location != Location.NONE) {
      slots.release(Location.slot(location));
    }
  }

  void readBytes(long offset, byte[] target) {
    try {
      file.read(offset, target, 0, target.length);
    } catch (EOFException e) {
      throw DiskErrors.damaged(name(), offset, "the file is cut short");
    } catch (IOException e) {
      throw failed("read offset " + offset + " of", e);
    }
  }

  void writeBytes(long offset, byte[] source, int at, int length) {
    lengthLock.readLock().lock();
    try {
      file.write(offset, source, at, length);
    } catch (IOException e) {
      throw failed("write to", e);
    } finally {
      lengthLock.readLock().unlock();
    }
  }

  void flush() {
    synchronized (flushLock) {
      checkFlushable();
      try {
        file.flush();
      } catch (IOException e) {
        flushFailure = e;
        checkFlushable();
      }
    }
  }

  /** Fails if a flush ever has, since pages that it covered may be lost. */
  void checkFlushable() {
    checkOpen();
    IOException failure = flushFailure;
    if (failure != null) {
      throw new BelfryException(
          SqlState.IO_ERROR,
          "a flush of %s failed: %s. Its last checkpoint is intact; restart to recover from it."
              .formatted(name(), failure.getMessage()),
          failure);
    }
  }

  /** Gives the free slots at the end back to the file system. */
  void truncate() {
    lengthLock.writeLock().lock();
    try {
      file.truncate((long) slots.end() * Page.BYTES);
    } catch (IOException e) {
      throw failed("shorten", e);
    } finally {
      lengthLock.writeLock().unlock();
    }
  }

  /** Truncates, where failing to would only leave the file longer than it need be. */
  void truncateIfPossible() {
    try {
      truncate();
    } catch (BelfryException e) {
      LOG.debug("the index file keeps its length", e);
    }
  }

  long sizeBytes() {
    try {
      return file.size();
    } catch (IOException e) {
      throw failed("measure", e);
    }
  }

  void addStatistics(Map<String, Long> statistics) {
    long size = sizeBytes();
    statistics.put("file_bytes", size);
    statistics.put("free_bytes", Math.max(0, size - (long) slots.takenCount() * Page.BYTES));
    statistics.put("pages_read", pagesRead.sum());
    statistics.put("pages_written", pagesWritten.sum());
  }

  void checkOpen() {
    if (closed) {
      throw new BelfryException(SqlState.CLOSED, "the index " + name() + " is closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    try {
      file.close();
    } catch (IOException e) {
      // All that must last has been flushed.
      LOG.warn("cannot close " + name(), e);
    }
  }

  private BelfryException failed(String action, IOException cause) {
    checkOpen();
    return DiskErrors.failed(action + " " + name(), cause);
  }
}
