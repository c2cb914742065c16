package dev.belfry.engine.heap;

import dev.belfry.spi.io.DiskFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A sparse file on the heap: a block exists only once something other than zeros is written to it,
 * so the space that a log lays out ahead costs nothing. Thread-safe.
 */
final class HeapFile {
  private static final int BLOCK_BYTES = 4 << 10;
  private static final byte[] ZEROS = new byte[BLOCK_BYTES];

  private final HeapDisk disk;

  // Guarded by the monitor.
  private final List<byte @Nullable []> blocks = new ArrayList<>();
  private long size;

  /** Its name and its open handles. As on a disk, a deleted file lasts while it is open. */
  private int holders = 1;

  HeapFile(HeapDisk disk) {
    this.disk = disk;
  }

  synchronized DiskFile open(String location) {
    holders++;
    return new Handle(location);
  }

  synchronized void release() {
    if (--holders == 0) {
      truncate(0);
    }
  }

  private synchronized long size() {
    return size;
  }

  private synchronized void read(long position, byte[] target, int offset, int length)
      throws EOFException {
    if (position + length > size) {
      throw new EOFException("the file ends at " + size);
    }
    for (int done = 0, count; done < length; done += count) {
      int within = (int) ((position + done) % BLOCK_BYTES);
      count = Math.min(length - done, BLOCK_BYTES - within);
      byte[] block = blockAt(position + done);
      System.arraycopy(block == null ? ZEROS : block, within, target, offset + done, count);
    }
  }

  private synchronized void write(long position, byte[] source, int offset, int length)
      throws IOException {
    for (int done = 0, count; done < length; done += count) {
      long at = position + done;
      int from = offset + done;
      int within = (int) (at % BLOCK_BYTES);
      count = Math.min(length - done, BLOCK_BYTES - within);
      byte[] block = blockAt(at);
      if (block == null && !Arrays.equals(source, from, from + count, ZEROS, 0, count)) {
        block = allocate(at);
      }
      if (block != null) {
        System.arraycopy(source, from, block, within, count);
      }
      size = Math.max(size, at + count);
    }
  }

  private synchronized void truncate(long shorter) {
    if (shorter >= size) {
      return;
    }
    size = shorter;
    long kept = (shorter + BLOCK_BYTES - 1) / BLOCK_BYTES;
    while (blocks.size() > kept) {
      if (blocks.remove(blocks.size() - 1) != null) {
        disk.giveBack(BLOCK_BYTES);
      }
    }
    byte[] last = blockAt(shorter);
    if (last != null) {
      Arrays.fill(last, (int) (shorter % BLOCK_BYTES), BLOCK_BYTES, (byte) 0);
    }
  }

  private byte @Nullable [] blockAt(long position) {
    long index = position / BLOCK_BYTES;
    return index < blocks.size() ? blocks.get((int) index) : null;
  }

  private byte[] allocate(long position) throws IOException {
    disk.take(BLOCK_BYTES);
    int index = Math.toIntExact(position / BLOCK_BYTES);
    while (blocks.size() <= index) {
      blocks.add(null);
    }
    byte[] block = new byte[BLOCK_BYTES];
    blocks.set(index, block);
    return block;
  }

  private final class Handle implements DiskFile {
    private final String location;
    private final AtomicBoolean closed = new AtomicBoolean();

    Handle(String location) {
      this.location = location;
    }

    @Override
    public String location() {
      return location;
    }

    @Override
    public long size() throws IOException {
      return file().size();
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) throws IOException {
      file().read(position, target, offset, length);
    }

    @Override
    public void write(long position, byte[] source, int offset, int length) throws IOException {
      file().write(position, source, offset, length);
    }

    @Override
    public void truncate(long shorter) throws IOException {
      file().truncate(shorter);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        release();
      }
    }

    private HeapFile file() throws ClosedChannelException {
      if (closed.get()) {
        throw new ClosedChannelException();
      }
      return HeapFile.this;
    }
  }
}
