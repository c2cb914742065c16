package dev.belfry.nbtree;

import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.DiskErrors;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * The file's pointer to its checkpoint, kept twice in slot 0. Each copy is, little-endian:
 *
 * <pre>
 * 0 "BELFRYNB"  8 format version:4  12 sequence:8  20 the catalog's location:8  28 CRC-32C:4
 * </pre>
 *
 * <p>Both copies say the same, except while a checkpoint is being written. Had they named the last
 * two checkpoints in turn, damage to the newer could not be told from a torn write.
 */
final class Header {
  static final int FORMAT_VERSION = 1;
  private static final long MAGIC = 0x424e5952464c4542L;
  private static final int VERSION_AT = 8;
  private static final int SEQUENCE_AT = 12;
  private static final int CATALOG_AT = 20;
  private static final int CHECKSUM_AT = 28;
  private static final int BYTES = 32;
  private static final int COPIES = 2;

  /** Apart, so that no sector or page of the operating system holds both. */
  private static final long COPY_SPACING = 4096;

  private static final long INVALID = -1;

  private final PageFile file;
  private long sequence;

  /** The copy to write first: the other is the one known to be whole. */
  private int nextCopy;

  Header(PageFile file) {
    this.file = file;
  }

  /** The location of the catalog that the newest whole copy names. */
  long read() {
    long catalog = Location.NONE;
    sequence = INVALID;
    for (int copy = 0; copy < COPIES; copy++) {
      ByteBuffer header = readCopy(copy);
      if (sequenceOf(header) > sequence) {
        sequence = sequenceOf(header);
        catalog = header.getLong(CATALOG_AT);
        nextCopy = 1 - copy;
      }
    }
    if (sequence == INVALID) {
      throw DiskErrors.damaged(file.name(), 0, "neither copy of the header is valid");
    }
    return catalog;
  }

  /** Points both copies at a catalog, after flushing all that it leads to. */
  void write(long catalog) {
    byte[] bytes = new byte[BYTES];
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    header.putLong(MAGIC).putInt(FORMAT_VERSION).putLong(++sequence).putLong(catalog);
    header.putInt(Checksums.of(bytes, 0, CHECKSUM_AT));
    file.flush();
    for (int i = 0; i < COPIES; i++) {
      file.writeBytes(nextCopy * COPY_SPACING, bytes, 0, BYTES);
      file.flush();
      nextCopy = 1 - nextCopy;
    }
  }

  List<String> check() {
    List<String> faults = new ArrayList<>();
    for (int copy = 0; copy < COPIES; copy++) {
      if (sequenceOf(readCopy(copy)) == INVALID) {
        faults.add(DiskErrors.damaged(file.name(), copy * COPY_SPACING, "a header is not valid")
            .getMessage());
      }
    }
    return faults;
  }

  /** One copy, which is empty if it is not whole. */
  private ByteBuffer readCopy(int copy) {
    byte[] bytes = new byte[BYTES];
    file.readBytes(copy * COPY_SPACING, bytes);
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (header.getLong(0) != MAGIC
        || header.getInt(CHECKSUM_AT) != Checksums.of(bytes, 0, CHECKSUM_AT)) {
      return header.limit(0);
    }
    if (header.getInt(VERSION_AT) > FORMAT_VERSION) {
      throw DiskErrors.newerFormat(file.name(), header.getInt(VERSION_AT), FORMAT_VERSION);
    }
    return header;
  }

  private static long sequenceOf(ByteBuffer header) {
    return header.hasRemaining() ? header.getLong(SEQUENCE_AT) : INVALID;
  }
}
