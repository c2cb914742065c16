package dev.belfry.storage.log;

import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The bytes of a segment, which is named after its first commit. Numbers are big-endian.
 *
 * <pre>
 * header   0 magic (8)   8 version (4)   12 first commit (8)   20 salt (8)   28 CRC32C (4)
 * record   0 CRC32C (4)  4 length (4)     8 commit (8)         16 flushed (8)  24 payload
 * </pre>
 *
 * Records follow the header without gaps, and zeros follow them. A record's checksum also covers
 * the segment's random salt, so no payload can pass for a record.
 */
@SuppressWarnings("ByteBufferBackingArray") // every buffer given here is a whole heap array
final class SegmentFormat {
  static final int HEADER_BYTES = 32;
  static final int RECORD_HEADER_BYTES = 24;

  private static final long MAGIC = 0x42454c4652594c47L; // BELFRYLG

  /** Version 1 differs only in having no record that claims a delta. */
  private static final int VERSION = 2;

  private static final int VERSION_AT = 8;
  private static final int FIRST_COMMIT_AT = 12;
  private static final int SALT_AT = 20;
  private static final int HEADER_CRC_AT = 28;
  private static final int LENGTH_AT = 4;
  private static final int COMMIT_AT = 8;
  private static final int FLUSHED_AT = 16;
  private static final Pattern NAME = Pattern.compile("[0-7][0-9a-f]{15}\\.log");

  private final byte[] header;

  private SegmentFormat(byte[] header) {
    this.header = header;
  }

  static String nameOf(long firstCommit) {
    return "%016x.log".formatted(firstCommit);
  }

  /** The first commits of a directory's segments, in order. */
  static List<Long> segmentsIn(Directory directory) throws IOException {
    return directory.list().stream()
        .filter(NAME.asMatchPredicate())
        .map(name -> Long.parseLong(name, 0, 16, 16))
        .toList();
  }

  static SegmentFormat create(long firstCommit, long salt) {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    header.putLong(MAGIC).putInt(VERSION).putLong(firstCommit).putLong(salt);
    header.putInt(headerChecksum(header.array()));
    return new SegmentFormat(header.array());
  }

  /** Verifies the header at the start of {@code segment}. */
  static SegmentFormat parse(ByteBuffer segment, long firstCommit, String location) {
    if (segment.limit() < HEADER_BYTES || segment.getLong(0) != MAGIC) {
      throw DiskErrors.damaged(location, 0, "it does not start like a log segment");
    }
    if (segment.getInt(HEADER_CRC_AT) != headerChecksum(segment.array())) {
      throw DiskErrors.damaged(location, 0, "the header's checksum is wrong");
    }
    if (segment.getInt(VERSION_AT) < 1 || segment.getInt(VERSION_AT) > VERSION) {
      throw DiskErrors.newerFormat(location, segment.getInt(VERSION_AT), VERSION);
    }
    if (segment.getLong(FIRST_COMMIT_AT) != firstCommit) {
      throw DiskErrors.damaged(location, FIRST_COMMIT_AT, "the header is another segment's");
    }
    byte[] header = new byte[HEADER_BYTES];
    segment.get(0, header);
    return new SegmentFormat(header);
  }

  /** Whether a header is of the version that is written now. */
  static boolean isCurrent(ByteBuffer header) {
    return header.getInt(VERSION_AT) == VERSION;
  }

  byte[] header() {
    return header;
  }

  /** Appends the header of a record, which its payload must follow. */
  void putRecordHeader(ByteBuffer target, long commit, long flushed, byte[] payload) {
    int at = target.position();
    target.putInt(0).putInt(payload.length).putLong(commit).putLong(flushed);
    target.putInt(at, recordChecksum(target.array(), at, payload, 0, payload.length));
  }

  /** Whether a whole record starts at {@code at} whose commit is in {@code [min, max]}. */
  boolean isRecord(ByteBuffer segment, int at, long minCommit, long maxCommit) {
    int room = segment.limit() - at - RECORD_HEADER_BYTES;
    if (room < 0 || commit(segment, at) < minCommit || commit(segment, at) > maxCommit) {
      return false;
    }
    int length = payloadLength(segment, at);
    byte[] bytes = segment.array();
    return length >= 0
        && length <= room
        && flushed(segment, at) < commit(segment, at)
        && segment.getInt(at) == recordChecksum(bytes, at, bytes, at + RECORD_HEADER_BYTES, length);
  }

  static int payloadLength(ByteBuffer segment, int at) {
    return segment.getInt(at + LENGTH_AT);
  }

  static long commit(ByteBuffer segment, int at) {
    return segment.getLong(at + COMMIT_AT);
  }

  /** The last commit that had been flushed when this record was written. */
  static long flushed(ByteBuffer segment, int at) {
    return segment.getLong(at + FLUSHED_AT);
  }

  private int recordChecksum(byte[] record, int at, byte[] payload, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(header, SALT_AT, Long.BYTES);
    crc.update(record, at + LENGTH_AT, RECORD_HEADER_BYTES - LENGTH_AT);
    crc.update(payload, offset, length);
    return (int) crc.getValue();
  }

  private static int headerChecksum(byte[] header) {
    return Checksums.of(header, 0, HEADER_CRC_AT);
  }
}
