package dev.belfry.engine.heap;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A folder on the heap. Its monitor guards its entries, and is taken before a child's. */
final class HeapDirectory implements Directory {
  private final HeapDisk disk;
  private final String location;
  private final Map<String, HeapDirectory> folders = new HashMap<>();
  private final Map<String, HeapFile> files = new HashMap<>();
  private final Map<String, Object> lockHolders = new HashMap<>();

  HeapDirectory(HeapDisk disk, String location) {
    this.disk = disk;
    this.location = location;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public synchronized Directory child(String name) {
    return folders.computeIfAbsent(name, absent -> new HeapDirectory(disk, locationOf(name)));
  }

  @Override
  public synchronized List<String> list() {
    List<String> names = new ArrayList<>(folders.keySet());
    names.addAll(files.keySet());
    names.sort(null);
    return names;
  }

  @Override
  public synchronized boolean exists(String name) {
    return files.containsKey(name) || folders.containsKey(name);
  }

  @Override
  public synchronized DiskFile open(String name) throws IOException {
    return existing(files.get(name), name).open(locationOf(name));
  }

  @Override
  public synchronized DiskFile create(String name) throws IOException {
    release(files.put(name, new HeapFile(disk)));
    return open(name);
  }

  @Override
  public synchronized void rename(String from, String to) throws IOException {
    release(files.put(to, existing(files.remove(from), from)));
  }

  @Override
  public synchronized void delete(String name) {
    release(files.remove(name));
    HeapDirectory folder = folders.remove(name);
    if (folder != null) {
      folder.list().forEach(folder::delete);
    }
  }

  @Override
  public void flush() {}

  @Override
  public synchronized Optional<Closeable> tryLock(String name) {
    Object holder = new Object();
    return lockHolders.putIfAbsent(name, holder) == null
        ? Optional.of(() -> unlock(name, holder))
        : Optional.empty();
  }

  @Override
  public void restrictToOwner() {}

  private synchronized void unlock(String name, Object holder) {
    lockHolders.remove(name, holder);
  }

  private HeapFile existing(@Nullable HeapFile file, String name) throws NoSuchFileException {
    if (file == null) {
      throw new NoSuchFileException(locationOf(name));
    }
    return file;
  }

  private String locationOf(String name) {
    return location + "/" + name;
  }

  private static void release(@Nullable HeapFile unnamed) {
    if (unnamed != null) {
      unnamed.release();
    }
  }
}
