package dev.belfry.storage.log;

import static dev.belfry.storage.log.SegmentFormat.HEADER_BYTES;
import static dev.belfry.storage.log.SegmentFormat.RECORD_HEADER_BYTES;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the log back after a restart. It changes no file. */
public final class LogReader {
  private static final Logger LOG = LoggerFactory.getLogger(LogReader.class);

  private final long checkpointed;
  private final Consumer<byte[]> replayer;
  private long nextCommit;

  private LogReader(long checkpointed, Consumer<byte[]> replayer) {
    this.checkpointed = checkpointed;
    this.replayer = replayer;
  }

  /** Replays every record after commit {@code checkpointed}. Fails on damage or a gap. */
  public static void replay(Directory directory, long checkpointed, Consumer<byte[]> replayer)
      throws IOException {
    List<Long> segments = SegmentFormat.segmentsIn(directory);
    int first = segments.size() - 1;
    while (first >= 0 && segments.get(first) > checkpointed + 1) {
      first--;
    }
    if (first < 0) {
      throw new BelfryException(
          SqlState.DATA_CORRUPTED,
          "%s lacks the log segment for commit %d. Restore it, or a backup."
              .formatted(directory.location(), checkpointed + 1));
    }
    LogReader reader = new LogReader(checkpointed, replayer);
    for (int i = first; i < segments.size(); i++) {
      long successor = i + 1 < segments.size() ? segments.get(i + 1) : 0;
      try (DiskFile file = directory.open(SegmentFormat.nameOf(segments.get(i)))) {
        reader.replaySegment(file, segments.get(i), successor);
      }
    }
  }

  /** {@code successor} is the next segment's first commit, or 0 if this is the last. */
  private void replaySegment(DiskFile file, long firstCommit, long successor) throws IOException {
    ByteBuffer segment = ByteBuffer.allocate(Math.toIntExact(file.size()));
    file.read(0, segment.array(), 0, segment.limit());
    SegmentFormat format = SegmentFormat.parse(segment, firstCommit, file.location());
    int at = HEADER_BYTES;
    for (nextCommit = firstCommit;
        format.isRecord(segment, at, nextCommit, nextCommit);
        nextCommit++) {
      int start = at + RECORD_HEADER_BYTES;
      at = start + SegmentFormat.payloadLength(segment, at);
      if (nextCommit > checkpointed) {
        replayer.accept(Arrays.copyOfRange(segment.array(), start, at));
      }
    }
    if (successor == 0 ? isVouchedFor(format, segment, at) : successor != nextCommit) {
      throw DiskErrors.damaged(
          file.location(),
          at,
          "commit %d was flushed, but its record is unreadable or its segment is missing"
              .formatted(nextCommit));
    }
    if (!isBlank(segment, at)) {
      LOG.warn("%s ends at offset %d in commit %d, which a crash left unfinished"
          .formatted(file.location(), at, nextCommit));
    }
  }

  /** Whether a record beyond the bad one at {@code badAt} says that it had been flushed. */
  private boolean isVouchedFor(SegmentFormat format, ByteBuffer segment, int badAt) {
    long maxCommit = nextCommit + (segment.limit() - badAt) / RECORD_HEADER_BYTES;
    for (int at = badAt + RECORD_HEADER_BYTES; at < segment.limit(); at++) {
      if (format.isRecord(segment, at, nextCommit + 1, maxCommit)
          && SegmentFormat.flushed(segment, at) >= nextCommit) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBlank(ByteBuffer segment, int from) {
    for (int at = from; at < segment.limit(); at++) {
      if (segment.get(at) != 0) {
        return false;
      }
    }
    return true;
  }
}
