package dev.belfry.index.memory;

import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * A stream stored as checksummed blocks, so that no byte is used before it is verified. Every block
 * but the last is full.
 *
 * <pre>
 * 0  CRC-32C of the rest of the block:4
 * 4  "BFMI":4
 * 8  format version:4
 * 12 data, up to 65,524 bytes
 * </pre>
 */
final class Blocks {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int MAGIC_AT = 4;
  private static final int VERSION_AT = 8;
  private static final int DATA_AT = 12;
  private static final int MAGIC = 0x42464d49;
  private static final int FORMAT_VERSION = 1;

  /** Output is flushed this often, so that no commit's flush waits behind the whole file. */
  private static final int PIECE_BYTES = 32 * BLOCK_BYTES;

  private Blocks() {}

  private static int checksum(ByteBuffer block, int length) {
    return Checksums.of(block.array(), block.arrayOffset() + MAGIC_AT, length - MAGIC_AT);
  }

  /** Writes its last block when it is closed, and leaves the file open for a last flush. */
  static final class Output extends OutputStream {
    private final DiskFile file;
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).position(DATA_AT);
    private long position;

    Output(DiskFile file) {
      this.file = file;
      block.putInt(MAGIC_AT, MAGIC).putInt(VERSION_AT, FORMAT_VERSION);
    }

    @Override
    public void write(int value) throws IOException {
      block.put((byte) value);
      if (!block.hasRemaining()) {
        writeBlock();
      }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, block.remaining());
        block.put(bytes, offset + done, count);
        done += count;
        if (!block.hasRemaining()) {
          writeBlock();
        }
      }
    }

    @Override
    public void close() throws IOException {
      writeBlock();
    }

    private void writeBlock() throws IOException {
      int length = block.position();
      block.putInt(0, checksum(block, length)).position(DATA_AT);
      file.write(position, block.array(), 0, length);
      position += length;
      if (position % PIECE_BYTES == 0) {
        file.flush();
      }
    }
  }

  static final class Input extends InputStream {
    private final DiskFile file;
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).position(BLOCK_BYTES);
    private long position;

    Input(DiskFile file) {
      this.file = file;
    }

    @Override
    public int read() throws IOException {
      return fill() ? block.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, block.remaining());
      block.get(target, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (block.position() == BLOCK_BYTES) {
        int length = (int) Math.min(BLOCK_BYTES, file.size() - position);
        file.read(position, block.array(), 0, length);
        if (length < DATA_AT
            || block.getInt(0) != checksum(block, length)
            || block.getInt(MAGIC_AT) != MAGIC) {
          throw DiskErrors.damaged(file.location(), position, "a block fails its checksum");
        }
        if (block.getInt(VERSION_AT) > FORMAT_VERSION) {
          throw DiskErrors.newerFormat(file.location(), block.getInt(VERSION_AT), FORMAT_VERSION);
        }
        block.limit(length).position(DATA_AT);
        position += length;
      }
      return block.hasRemaining();
    }
  }
}
