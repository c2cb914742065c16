package dev.belfry.storage.log;

import static dev.belfry.storage.log.SegmentFormat.RECORD_HEADER_BYTES;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Appends to the log. For one thread at a time, except that any may call {@link #size} and one
 * {@link #discardThrough}.
 *
 * <p>After a failed write or flush nobody knows what the file holds, and a second flush might
 * report success for data that the system has dropped. The writer is then {@linkplain #isBroken
 * broken} for good, unless the write only lacked space and could be taken back. Any other failure
 * leaves the log as it was.
 */
public final class LogWriter implements Closeable {
  private static final int BUFFER_BYTES = 128 << 10;

  private final Directory directory;
  private final long segmentBytes;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

  /** The bytes of records in each finished segment, by its last commit. */
  private final ConcurrentNavigableMap<Long, Long> finished = new ConcurrentSkipListMap<>();

  private final AtomicLong size = new AtomicLong();
  private Segment segment;
  private long lastCommit;
  private long flushedCommit;
  private boolean broken;

  // Where the log ended before the last append.
  private long endBeforeAppend;
  private long commitBeforeAppend;

  private LogWriter(Directory directory, long segmentBytes, Segment segment) {
    this.directory = directory;
    this.segmentBytes = segmentBytes;
    this.segment = segment;
    this.lastCommit = segment.firstCommit - 1;
    this.flushedCommit = lastCommit;
  }

  /** Starts the log afresh after a commit that has been checkpointed, and deletes what is older. */
  public static LogWriter startAfter(Directory directory, long checkpointed, long segmentBytes)
      throws IOException {
    long firstCommit = checkpointed + 1;
    if (!Segment.isUnused(directory, firstCommit)) {
      Segment.draft(directory, firstCommit);
      Segment.install(directory, firstCommit);
    }
    LogWriter log = new LogWriter(directory, segmentBytes, Segment.open(directory, firstCommit));
    try {
      log.deleteSegmentsThrough(checkpointed);
    } catch (IOException e) {
      log.close();
      throw e;
    }
    return log;
  }

  public String location() {
    return directory.location();
  }

  /** The bytes of records that have not been discarded. */
  public long size() {
    return size.get();
  }

  public boolean isBroken() {
    return broken;
  }

  /** Writes records, which take the next commit numbers. A full disk refuses all of them. */
  public void append(List<byte[]> payloads) throws IOException {
    if (segment.used() >= segmentBytes) {
      finishSegment();
    }
    segment.allocate(bytesOf(payloads));
    beginUncertainty();
    endBeforeAppend = segment.used();
    commitBeforeAppend = lastCommit;
    try {
      write(payloads);
    } catch (IOException e) {
      if (DiskErrors.isFull(e)) {
        cutBack();
      }
      throw e;
    }
    size.addAndGet(bytesOf(payloads));
    broken = false;
  }

  /** Takes back the records of the last append, which no flush may have followed. */
  public void retract() throws IOException {
    beginUncertainty();
    size.addAndGet(endBeforeAppend - segment.used());
    cutBack();
  }

  /** Makes every record last. */
  public void flush() throws IOException {
    if (flushedCommit < lastCommit) {
      beginUncertainty();
      segment.flush();
      flushedCommit = lastCommit;
      broken = false;
    }
  }

  /** Flushes and moves to a new segment, so that a checkpoint can discard all records so far. */
  public void finishSegment() throws IOException {
    if (lastCommit < segment.firstCommit) {
      return;
    }
    flush();
    Segment.draft(directory, lastCommit + 1);
    switchToDraft();
  }

  /**
   * Goes on after a later commit than the last, which a checkpoint holds, and discards all before.
   * Any failure breaks the writer, since its next record would follow a gap.
   */
  public void skipThrough(long checkpointed) throws IOException {
    flush();
    beginUncertainty();
    Segment.draft(directory, checkpointed + 1);
    broken = false;
    lastCommit = checkpointed;
    flushedCommit = checkpointed;
    switchToDraft();
    discardThrough(checkpointed);
  }

  private void switchToDraft() throws IOException {
    beginUncertainty();
    Segment.install(directory, lastCommit + 1);
    Segment previous = segment;
    segment = Segment.open(directory, lastCommit + 1);
    broken = false;
    finished.put(lastCommit, previous.used() - SegmentFormat.HEADER_BYTES);
    previous.close();
  }

  /** Deletes the finished segments that a checkpoint at this commit has made needless. */
  public void discardThrough(long checkpointed) throws IOException {
    Long last = finished.floorKey(checkpointed);
    if (last != null) {
      deleteSegmentsThrough(last);
      ConcurrentNavigableMap<Long, Long> discarded = finished.headMap(last, true);
      size.addAndGet(-discarded.values().stream().mapToLong(Long::longValue).sum());
      discarded.clear();
    }
  }

  @Override
  public void close() throws IOException {
    segment.close();
  }

  /** A deletion need not be flushed: a reader skips the segments that its checkpoint covers. */
  private void deleteSegmentsThrough(long commit) throws IOException {
    for (long firstCommit : SegmentFormat.segmentsIn(directory)) {
      if (firstCommit <= commit) {
        directory.delete(SegmentFormat.nameOf(firstCommit));
      }
    }
  }

  /** Counts the writer as broken until the step that follows has succeeded. */
  private void beginUncertainty() throws IOException {
    if (broken) {
      throw new IOException("an earlier write to " + directory.location() + " failed");
    }
    broken = true;
  }

  private void write(List<byte[]> payloads) throws IOException {
    buffer.clear();
    for (byte[] payload : payloads) {
      if (buffer.remaining() < RECORD_HEADER_BYTES + (long) payload.length) {
        writeBuffer();
      }
      segment.format.putRecordHeader(buffer, ++lastCommit, flushedCommit, payload);
      if (payload.length <= buffer.remaining()) {
        buffer.put(payload);
      } else {
        writeBuffer();
        segment.append(payload, payload.length);
      }
    }
    writeBuffer();
  }

  private void cutBack() throws IOException {
    segment.cutBackTo(endBeforeAppend);
    lastCommit = commitBeforeAppend;
    flushedCommit = lastCommit;
    broken = false;
  }

  private void writeBuffer() throws IOException {
    if (buffer.position() > 0) {
      segment.append(buffer.array(), buffer.position());
      buffer.clear();
    }
  }

  private static long bytesOf(List<byte[]> payloads) {
    long bytes = 0;
    for (byte[] payload : payloads) {
      bytes += RECORD_HEADER_BYTES + payload.length;
    }
    return bytes;
  }
}
