package dev.belfry.storage.sort;

import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The runs that one sort has spilled, one after another in a temporary file that is never flushed.
 *
 * <pre>
 * file    0 magic (8)    8 version (4)   12 blocks
 * block   0 length (4)   4 CRC32C (4)     8 whole {@link PackedEntry packed entries}
 * </pre>
 */
final class RunFile implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunFile.class);
  private static final long MAGIC = 0x42454c4652595352L; // BELFRYSR
  private static final int VERSION = 1;
  private static final int BLOCK_HEADER_BYTES = 8;

  /** What each run costs in memory while it is merged. */
  static final int BLOCK_BYTES = 64 << 10;

  private final Directory directory;
  private final String name;
  private final DiskFile file;
  private long end;

  RunFile(Directory directory) throws IOException {
    this.directory = directory;
    this.name = "sort-" + UUID.randomUUID();
    this.file = directory.create(name);
  }

  /** Appends a run, and returns a source that reads it back. */
  EntrySource spill(EntrySource run) throws IOException {
    if (end == 0) {
      byte[] header = ByteBuffer.allocate(12).putLong(MAGIC).putInt(VERSION).array();
      file.write(0, header, 0, header.length);
      end = header.length;
    }
    long start = end;
    byte[] block = new byte[BLOCK_BYTES];
    int used = BLOCK_HEADER_BYTES;
    while (run.next()) {
      int entryBytes = PackedEntry.HEADER_BYTES + run.keyLength + run.valueLength;
      if (used + entryBytes > BLOCK_BYTES) {
        writeBlock(block, used);
        used = BLOCK_HEADER_BYTES;
        if (used + entryBytes > block.length) {
          block = new byte[used + entryBytes];
        }
      }
      used = PackedEntry.write(block, used, run.bytes, run.offset, run.keyLength, run.valueLength);
    }
    writeBlock(block, used);
    return new Reader(start, end);
  }

  private void writeBlock(byte[] block, int used) throws IOException {
    int length = used - BLOCK_HEADER_BYTES;
    if (length > 0) {
      ByteBuffer.wrap(block).putInt(length).putInt(Checksums.of(block, BLOCK_HEADER_BYTES, length));
      file.write(end, block, 0, used);
      end += used;
    }
  }

  @Override
  public void close() {
    try {
      file.close();
      directory.delete(name);
    } catch (IOException e) {
      LOG.warn(file.location() + " stays until the next start: " + e.getMessage());
    }
  }

  private final class Reader extends EntrySource {
    private final long runEnd;
    private long nextBlock;
    private byte[] block = new byte[0];
    private int blockLength;
    private int nextEntry;

    Reader(long start, long runEnd) {
      this.nextBlock = start;
      this.runEnd = runEnd;
    }

    @Override
    public boolean next() {
      if (nextEntry == blockLength) {
        if (nextBlock == runEnd) {
          return false;
        }
        try {
          readBlock();
        } catch (IOException e) {
          throw DiskErrors.failed("read " + file.location(), e);
        }
      }
      nextEntry = PackedEntry.show(this, block, nextEntry);
      return true;
    }

    private void readBlock() throws IOException {
      ByteBuffer header = ByteBuffer.allocate(BLOCK_HEADER_BYTES);
      file.read(nextBlock, header.array(), 0, BLOCK_HEADER_BYTES);
      blockLength = header.getInt();
      if (blockLength <= 0 || blockLength > runEnd - nextBlock - BLOCK_HEADER_BYTES) {
        throw DiskErrors.damaged(file.location(), nextBlock, "a block's length is impossible");
      }
      if (block.length < blockLength) {
        block = new byte[Math.max(BLOCK_BYTES, blockLength)];
      }
      file.read(nextBlock + BLOCK_HEADER_BYTES, block, 0, blockLength);
      if (header.getInt() != Checksums.of(block, 0, blockLength)) {
        throw DiskErrors.damaged(file.location(), nextBlock, "a block's checksum is wrong");
      }
      nextBlock += BLOCK_HEADER_BYTES + blockLength;
      nextEntry = 0;
    }
  }
}
