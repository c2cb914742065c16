package dev.belfry.storage.log;

import static dev.belfry.storage.log.SegmentFormat.HEADER_BYTES;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The segment that is being appended to. Its file is filled with zeros ahead of the records, since
 * flushing an overwrite need not update the file's length, which makes it about twice as fast. That
 * reserves nothing on a file system that copies on write, so an append may still find no space.
 */
final class Segment implements Closeable {
  private static final String DRAFT = "next.tmp";
  private static final int MIN_GROWTH_BYTES = 16 << 10;

  /** Small enough that the one flush which carries the zeros stays near a millisecond. */
  private static final int MAX_GROWTH_BYTES = 512 << 10;

  private static final byte[] ZEROS = new byte[MAX_GROWTH_BYTES];

  final long firstCommit;
  final SegmentFormat format;
  private final DiskFile file;
  private long end = HEADER_BYTES;
  private long allocated = HEADER_BYTES;

  private Segment(long firstCommit, SegmentFormat format, DiskFile file) {
    this.firstCommit = firstCommit;
    this.format = format;
    this.file = file;
  }

  /** Writes an empty segment under a name that readers ignore. A failure leaves no trace. */
  static void draft(Directory directory, long firstCommit) throws IOException {
    SegmentFormat format =
        SegmentFormat.create(firstCommit, ThreadLocalRandom.current().nextLong());
    try (DiskFile file = directory.create(DRAFT)) {
      file.write(0, format.header(), 0, HEADER_BYTES);
      file.flush();
    }
  }

  /** Gives the draft its name. From here on no older segment may be appended to. */
  static void install(Directory directory, long firstCommit) throws IOException {
    directory.rename(DRAFT, SegmentFormat.nameOf(firstCommit));
  }

  /** Whether this segment exists in the current format, and nothing was ever appended to it. */
  static boolean isUnused(Directory directory, long firstCommit) throws IOException {
    String name = SegmentFormat.nameOf(firstCommit);
    if (!directory.exists(name)) {
      return false;
    }
    try (DiskFile file = directory.open(name)) {
      if (file.size() != HEADER_BYTES) {
        return false;
      }
      byte[] header = new byte[HEADER_BYTES];
      file.read(0, header, 0, HEADER_BYTES);
      return SegmentFormat.isCurrent(ByteBuffer.wrap(header));
    }
  }

  /** Opens an unused segment, once its name is sure to last. */
  static Segment open(Directory directory, long firstCommit) throws IOException {
    directory.flush();
    DiskFile file = directory.open(SegmentFormat.nameOf(firstCommit));
    try {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
      file.read(0, header.array(), 0, HEADER_BYTES);
      return new Segment(
          firstCommit, SegmentFormat.parse(header, firstCommit, file.location()), file);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** The bytes of header and records. */
  long used() {
    return end;
  }

  /**
   * Makes sure that {@code bytes} more can be appended without the file growing. A failure gives
   * back what it took, which may be the last space that a checkpoint could use.
   */
  void allocate(long bytes) throws IOException {
    long length = allocated;
    try {
      while (length < end + bytes) {
        int growth = (int) Math.min(MAX_GROWTH_BYTES, Math.max(MIN_GROWTH_BYTES, length));
        file.write(length, ZEROS, 0, growth);
        length += growth;
      }
    } catch (IOException e) {
      try {
        file.truncate(allocated);
      } catch (IOException zerosStay) {
        e.addSuppressed(zerosStay);
      }
      throw e;
    }
    allocated = length;
  }

  void append(byte[] bytes, int length) throws IOException {
    file.write(end, bytes, 0, length);
    end += length;
  }

  /** Lastingly removes whatever was written from this offset on. */
  void cutBackTo(long offset) throws IOException {
    file.truncate(offset);
    file.flush();
    end = offset;
    allocated = offset;
  }

  void flush() throws IOException {
    file.flush();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
