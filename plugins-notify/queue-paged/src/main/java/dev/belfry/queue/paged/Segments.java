package dev.belfry.queue.paged;

import static dev.belfry.spi.queue.ByteQueue.PAGE_BYTES;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import dev.belfry.spi.queue.ByteQueue;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Spilled pages, in files that are never flushed and never outlive the process. Each file has a run
 * of pages and is named for the first. Their checksums stay in memory: 4 MiB for a full 8 GiB.
 *
 * <pre>
 * 0           7                8192
 * | "BelfryQ" | format version | page | page | ...
 * </pre>
 */
final class Segments {
  private static final Logger LOG = LoggerFactory.getLogger(Segments.class);
  private static final byte[] HEADER = {'B', 'e', 'l', 'f', 'r', 'y', 'Q', 1};

  /** 64 MiB, so that a full queue keeps 128 files open. */
  private static final int SEGMENT_PAGES = 8192;

  private final Directory directory;
  private final ConcurrentSkipListMap<Long, Segment> segments = new ConcurrentSkipListMap<>();
  private boolean closed;

  Segments(Directory directory) {
    this.directory = directory;
  }

  /** Writes pages that come after all earlier ones. After a failure they may be written again. */
  synchronized void write(long firstPage, byte[] pages, int count) {
    if (closed) {
      throw new BelfryException(SqlState.CLOSED, "the notification queue has been closed");
    }
    try {
      Map.Entry<Long, Segment> last = segments.lastEntry();
      Segment segment = last == null ? null : last.getValue();
      if (segment == null
          || segment.endPage != firstPage
          || firstPage + count - segment.firstPage > SEGMENT_PAGES) {
        segment = new Segment(directory.create(nameOf(firstPage)), firstPage);
        segments.put(firstPage, segment);
      }
      segment.append(pages, count);
    } catch (IOException e) {
      throw DiskErrors.failed("spill the notification queue to " + directory.location(), e);
    }
  }

  void read(long offset, byte[] target, int targetAt, int length) {
    for (int done = 0; done < length; ) {
      Map.Entry<Long, Segment> found = segments.floorEntry(ByteQueue.pageOf(offset + done));
      if (found == null || offset + done >= found.getValue().endPage * PAGE_BYTES) {
        throw new IllegalStateException("offset " + (offset + done) + " is behind the tail");
      }
      done += found.getValue().read(offset + done, target, targetAt + done, length - done);
    }
  }

  boolean hasFileBefore(long page) {
    return !segments.isEmpty()
        && segments.values().stream().limit(1).anyMatch(s -> s.endPage <= page);
  }

  /** Deleting is slow, so it is done without the monitor, which a spilling sender needs. */
  void deleteBefore(long page) {
    while (true) {
      Segment segment;
      synchronized (this) {
        if (!hasFileBefore(page)) {
          return;
        }
        segment = segments.pollFirstEntry().getValue();
        if (segment.endPage == segment.firstPage) {
          delete(segment); // Its first write failed, and the retry will use the same name.
          continue;
        }
      }
      delete(segment);
    }
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    deleteBefore(Long.MAX_VALUE);
  }

  private void delete(Segment segment) {
    try {
      segment.file.close();
      directory.delete(nameOf(segment.firstPage));
    } catch (IOException e) {
      LOG.warn("cannot delete " + segment.file.location(), e);
    }
  }

  private static String nameOf(long firstPage) {
    return "%016x.segment".formatted(firstPage);
  }

  /** One file. */
  private static final class Segment {
    final DiskFile file;
    final long firstPage;
    private final int[] checksums = new int[SEGMENT_PAGES];
    volatile long endPage;

    Segment(DiskFile file, long firstPage) {
      this.file = file;
      this.firstPage = firstPage;
      this.endPage = firstPage;
    }

    void append(byte[] pages, int count) throws IOException {
      long page = endPage;
      if (page == firstPage) {
        file.write(0, HEADER, 0, HEADER.length);
      }
      file.write(positionOf(page), pages, 0, count * PAGE_BYTES);
      for (int i = 0; i < count; i++) {
        checksums[(int) (page - firstPage) + i] = checksum(pages, i);
      }
      endPage = page + count;
    }

    /** Reads and checks whole pages, and returns how many of the wanted bytes this file had. */
    int read(long offset, byte[] target, int targetAt, int wanted) {
      int length = (int) Math.min(wanted, endPage * PAGE_BYTES - offset);
      long page = ByteQueue.pageOf(offset);
      int count = (int) (ByteQueue.pageOf(offset + length - 1) - page) + 1;
      // A swap reads the whole backlog in whole pages, and that much garbage would cost a pause.
      boolean inPlace = targetAt == 0 && length == count * PAGE_BYTES;
      byte[] pages = inPlace ? target : new byte[count * PAGE_BYTES];
      try {
        file.read(positionOf(page), pages, 0, count * PAGE_BYTES);
      } catch (IOException e) {
        throw DiskErrors.failed("read " + file.location(), e);
      }
      for (int i = 0; i < count; i++) {
        if (checksum(pages, i) != checksums[(int) (page - firstPage) + i]) {
          throw DiskErrors.damaged(file.location(), positionOf(page + i), "wrong checksum");
        }
      }
      if (!inPlace) {
        System.arraycopy(pages, (int) (offset % PAGE_BYTES), target, targetAt, length);
      }
      return length;
    }

    private long positionOf(long page) {
      return (page - firstPage + 1) * PAGE_BYTES;
    }

    private static int checksum(byte[] pages, int index) {
      return Checksums.of(pages, index * PAGE_BYTES, PAGE_BYTES);
    }
  }
}
