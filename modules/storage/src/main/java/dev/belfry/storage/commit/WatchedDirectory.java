package dev.belfry.storage.commit;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A store's files as its {@link StoreWatchdog} sees them. Once that is closed they refuse every
 * change, since a call that was left behind may wake when the files are another store's.
 */
final class WatchedDirectory implements Directory {
  private final Directory directory;
  private final StoreWatchdog watchdog;

  private interface Transfer {
    void run() throws IOException;
  }

  WatchedDirectory(Directory directory, StoreWatchdog watchdog) {
    this.directory = directory;
    this.watchdog = watchdog;
  }

  @Override
  public String location() {
    return directory.location();
  }

  @Override
  public Directory child(String name) throws IOException {
    checkChangeable();
    return new WatchedDirectory(directory.child(name), watchdog);
  }

  @Override
  public List<String> list() throws IOException {
    return directory.list();
  }

  @Override
  public boolean exists(String name) throws IOException {
    return directory.exists(name);
  }

  @Override
  public DiskFile open(String name) throws IOException {
    return new WatchedFile(directory.open(name));
  }

  @Override
  public DiskFile create(String name) throws IOException {
    checkChangeable();
    return new WatchedFile(directory.create(name));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    change(() -> directory.rename(from, to));
  }

  @Override
  public void delete(String name) throws IOException {
    change(() -> directory.delete(name));
  }

  @Override
  public void flush() throws IOException {
    change(directory::flush);
  }

  @Override
  public Optional<Closeable> tryLock(String name) throws IOException {
    return directory.tryLock(name);
  }

  @Override
  public void restrictToOwner() throws IOException {
    directory.restrictToOwner();
  }

  private void change(Transfer transfer) throws IOException {
    checkChangeable();
    count(transfer);
  }

  private void count(Transfer transfer) throws IOException {
    watchdog.transferBegan();
    try {
      transfer.run();
    } finally {
      watchdog.transferEnded();
    }
  }

  private void checkChangeable() throws IOException {
    if (watchdog.isClosed()) {
      throw new IOException("the store in " + location() + " has been closed");
    }
  }

  private final class WatchedFile implements DiskFile {
    private final DiskFile file;

    WatchedFile(DiskFile file) {
      this.file = file;
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) throws IOException {
      if (watchdog.watchesThisThread()) {
        count(() -> file.read(position, target, offset, length));
      } else {
        file.read(position, target, offset, length);
      }
    }

    @Override
    public void write(long position, byte[] source, int offset, int length) throws IOException {
      change(() -> file.write(position, source, offset, length));
    }

    @Override
    public void truncate(long size) throws IOException {
      change(() -> file.truncate(size));
    }

    @Override
    public void flush() throws IOException {
      change(file::flush);
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
