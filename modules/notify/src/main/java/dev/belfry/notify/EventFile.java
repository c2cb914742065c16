package dev.belfry.notify;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The feed events that one transaction has no room for in memory. The file is never flushed, and
 * does not outlive the process. The transaction's thread writes it; once it is published it never
 * changes, and any thread may read it. A disk fault is a {@link BelfryException}.
 *
 * <pre>
 * file    magic (8), version (4), and then for each event: its {@link Entries entry}, CRC32C (4)
 * </pre>
 *
 * <p>Whether an event is retained, or ends its commit, is known only at the commit. That is kept
 * here by channel, and put into each entry as it is read.
 */
final class EventFile implements AutoCloseable {
  /** What it holds of the heap while it is written. */
  static final int BUFFER_BYTES = 64 << 10;

  private static final Logger LOG = LoggerFactory.getLogger(EventFile.class);
  private static final long MAGIC = 0x42454c4652594556L; // BELFRYEV
  private static final int VERSION = 1;
  private static final int CHECKSUM_BYTES = 4;

  /** Where the first event starts. */
  static final int START = 12;

  /** What the file has of one channel. */
  static final class Share {
    long events;
    long bytes;
    long lastAt;
    boolean endsCommit;
    long retainedFrom = Long.MAX_VALUE;
  }

  final long id;

  private final Directory directory;
  private final DiskFile file;
  private ByteBuffer unwritten = ByteBuffer.allocate(BUFFER_BYTES);
  private long writtenEnd;
  private @Nullable Map<String, Share> shares;

  EventFile(Directory directory, long id) throws IOException {
    this.id = id;
    this.directory = directory;
    this.file = directory.create(nameOf(id));
    unwritten.putLong(MAGIC).putInt(VERSION);
  }

  long end() {
    return writtenEnd + unwritten.position();
  }

  /** Adds an entry, or fails and adds nothing. */
  void append(byte[] entry) {
    int length = entry.length + CHECKSUM_BYTES;
    if (unwritten.remaining() < length) {
      writeOut(Math.max(length, BUFFER_BYTES));
    }
    unwritten.put(entry).putInt(Checksums.of(entry, 0, entry.length));
    shares = null;
  }

  void truncate(long end) {
    if (end < end()) {
      writtenEnd = Math.min(writtenEnd, end);
      unwritten.position((int) (end - writtenEnd));
      shares = null;
    }
  }

  /** The channels that it has events of. The first call after a change reads the whole file. */
  Map<String, Share> shares() {
    if (shares == null) {
      writeOut(0);
      Map<String, Share> found = new LinkedHashMap<>();
      for (Reader events = new Reader(START, end(), BUFFER_BYTES); events.next(); ) {
        Share share = found.computeIfAbsent(events.channel, channel -> new Share());
        share.events++;
        share.bytes += Entries.length(events.window, events.at);
        share.lastAt = events.offset;
      }
      shares = found;
    }
    return shares;
  }

  /** Reads the events of a range, fetching about {@code windowBytes} at a time. */
  Reader read(long from, long to, int windowBytes) {
    var unused = shares();
    return new Reader(from, to, windowBytes);
  }

  @Override
  public void close() {
    try {
      file.close();
      directory.delete(nameOf(id));
    } catch (IOException e) {
      LOG.warn("{} stays until the next start: {}", file.location(), e.getMessage());
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // It is a whole heap array.
  private void writeOut(int nextCapacity) {
    try {
      file.write(writtenEnd, unwritten.array(), 0, unwritten.position());
    } catch (IOException e) {
      throw DiskErrors.failed("write " + file.location(), e);
    }
    writtenEnd = end();
    unwritten = unwritten.capacity() == nextCapacity
        ? unwritten.clear()
        : ByteBuffer.allocate(nextCapacity);
  }

  private static String nameOf(long id) {
    return "events-" + id;
  }

  /** Shows one event at a time, as the entry that starts {@link #at} in {@link #window}. */
  final class Reader {
    byte[] window;
    int at;
    String channel = "";

    /** Where the event starts in the file. */
    long offset;

    private final long end;
    private long nextOffset;
    private long windowStart;
    private long windowEnd;

    private Reader(long from, long to, int windowBytes) {
      window = new byte[windowBytes];
      nextOffset = from;
      end = to;
    }

    boolean next() {
      offset = nextOffset;
      if (offset >= end) {
        return false;
      }
      load(Entries.HEADER_BYTES);
      int length = Entries.length(window, at);
      if (!Entries.isWellFormed(window, at) || length > end - offset - CHECKSUM_BYTES) {
        throw DiskErrors.damaged(file.location(), offset, "no event starts there");
      }
      load(length + CHECKSUM_BYTES);
      if (ByteBuffer.wrap(window).getInt(at + length) != Checksums.of(window, at, length)) {
        throw DiskErrors.damaged(file.location(), offset, "an event's checksum is wrong");
      }
      nextOffset = offset + length + CHECKSUM_BYTES;
      channel = Entries.channel(window, at);
      addWhatTheCommitSettled();
      return true;
    }

    private void addWhatTheCommitSettled() {
      Share share = shares == null ? null : shares.get(channel);
      if (share != null && offset >= share.retainedFrom) {
        Entries.setRetained(window, at);
      }
      if (share != null && share.endsCommit && offset == share.lastAt) {
        Entries.setEndsCommit(window, at);
      }
    }

    private void load(int length) {
      if (offset + length > windowEnd) {
        window = window.length < length ? new byte[length] : window;
        windowStart = offset;
        windowEnd = Math.min(end, offset + window.length);
        try {
          file.read(offset, window, 0, (int) (windowEnd - offset));
        } catch (IOException e) {
          throw DiskErrors.failed("read " + file.location(), e);
        }
      }
      at = (int) (offset - windowStart);
    }
  }
}
