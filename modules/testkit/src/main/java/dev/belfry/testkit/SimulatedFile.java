package dev.belfry.testkit;

import dev.belfry.spi.io.DiskFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.atomic.AtomicBoolean;

/** An open file of a {@link SimulatedDisk}. */
final class SimulatedFile implements DiskFile {
  private final SimulatedDisk disk;
  private final Inode.File file;
  private final String path;
  private final AtomicBoolean closed = new AtomicBoolean();

  SimulatedFile(SimulatedDisk disk, Inode.File file, String path) {
    this.disk = disk;
    this.file = file;
    this.path = path;
    disk.countOpenFiles(1);
  }

  @Override
  public String location() {
    return SimulatedDirectory.LOCATION_PREFIX + path;
  }

  @Override
  public long size() throws IOException {
    checkOpen();
    return disk.call(() -> file.visible.size());
  }

  @Override
  public void read(long position, byte[] target, int offset, int length) throws IOException {
    checkOpen();
    disk.read(path, () -> {
      if (length > 0 && position + length > file.visible.size()) {
        throw new EOFException(location() + " ends at offset " + file.visible.size());
      }
      file.visible.read(position, target, offset, length);
      return file;
    });
  }

  @Override
  public void write(long position, byte[] source, int offset, int length) throws IOException {
    checkOpen();
    disk.write(path, file, position, source, offset, length);
  }

  @Override
  public void truncate(long size) throws IOException {
    checkOpen();
    disk.step(() -> {
      file.truncate(size);
      return file;
    });
  }

  @Override
  public void flush() throws IOException {
    checkOpen();
    disk.flush(path, file);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      disk.countOpenFiles(-1);
    }
  }

  private void checkOpen() throws IOException {
    if (closed.get()) {
      throw new ClosedChannelException();
    }
  }
}
