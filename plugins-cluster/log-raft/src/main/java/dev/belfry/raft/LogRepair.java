package dev.belfry.raft;

import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mends the two things that a crash can leave in Ratis's open segment, and that it does not get
 * over by itself: a torn last entry, and entries that end before a snapshot which was being
 * installed. Any other damage is left for Ratis to refuse.
 *
 * <pre>
 * segment   RaftLog1, entries, zeros
 * entry     length as a varint, bytes, CRC-32C of both (4)
 * </pre>
 */
final class LogRepair {
  private static final Logger LOG = LoggerFactory.getLogger(LogRepair.class);

  private static final String OPEN_SEGMENT = "log_inprogress_";
  private static final int HEADER_BYTES = 8;
  private static final int CHECKSUM_BYTES = 4;

  private LogRepair() {}

  static void mend(Path ratisFolder, long snapshotIndex) throws IOException {
    Path current = ratisFolder.resolve("current");
    List<Path> segments = new ArrayList<>();
    if (Files.isDirectory(current)) {
      try (DirectoryStream<Path> found = Files.newDirectoryStream(current, "log_*")) {
        found.forEach(segments::add);
      }
    }
    for (Path segment : segments) {
      String name = segment.getFileName().toString();
      if (name.startsWith(OPEN_SEGMENT)) {
        long next = Long.parseLong(name.substring(OPEN_SEGMENT.length())) + cutTornEntry(segment);
        if (next <= snapshotIndex) {
          deleteEndingWith(segment, segments);
          return;
        }
      }
    }
  }

  /** Returns the number of whole entries. They are flushed, as Ratis takes for granted. */
  private static long cutTornEntry(Path segment) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    long entries = 0;
    int at = HEADER_BYTES;
    for (; isWhole(bytes, at); at = endOf(bytes, at)) {
      entries++;
    }
    boolean isBad = at < bytes.length && bytes[at] != 0;
    if (isBad && isWhole(bytes, endOf(bytes, at))) {
      throw DiskErrors.damaged(segment.toString(), at, "an entry's checksum is wrong");
    }
    try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
      if (isBad) {
        LOG.warn("{} ends at offset {} in an entry that a crash left unfinished", segment, at);
        file.truncate(at);
      }
      file.force(false);
    }
    return entries;
  }

  private static boolean isWhole(byte[] bytes, int at) {
    int end = endOf(bytes, at);
    return end > at
        && Checksums.of(bytes, at, end - at - CHECKSUM_BYTES)
            == ByteBuffer.wrap(bytes).getInt(end - CHECKSUM_BYTES);
  }

  /** Where the entry that starts here claims to end; here itself if none can. */
  private static int endOf(byte[] bytes, int at) {
    if (at >= bytes.length) {
      return at;
    }
    try {
      CodedInputStream in = CodedInputStream.newInstance(bytes, at, bytes.length - at);
      long length = in.readRawVarint32();
      long end = at + in.getTotalBytesRead() + length + CHECKSUM_BYTES;
      return length > 0 && end <= bytes.length ? (int) end : at;
    } catch (IOException noLength) {
      return at;
    }
  }

  /** The open one goes last, so that the next start finishes this after another crash. */
  private static void deleteEndingWith(Path open, List<Path> segments) throws IOException {
    for (Path segment : segments) {
      if (!segment.equals(open)) {
        Files.delete(segment);
      }
    }
    Files.delete(open);
  }
}
