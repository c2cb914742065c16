package dev.belfry.testkit;

import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;

/** A handle on a folder of a {@link SimulatedDisk}. */
final class SimulatedDirectory implements Directory {
  static final String LOCATION_PREFIX = "simulated:/";

  private final SimulatedDisk disk;
  private final Inode.Folder folder;
  private final String path;

  SimulatedDirectory(SimulatedDisk disk, Inode.Folder folder, String path) {
    this.disk = disk;
    this.folder = folder;
    this.path = path;
  }

  @Override
  public String location() {
    return LOCATION_PREFIX + path;
  }

  @Override
  public Directory child(String name) throws IOException {
    if (!exists(name)) {
      disk.step(() -> addIfAbsent(name, new Inode.Folder()));
      flush();
    }
    if (disk.call(() -> find(name)) instanceof Inode.Folder child) {
      return new SimulatedDirectory(disk, child, pathOf(name));
    }
    throw new IOException(pathOf(name) + " is not a directory");
  }

  @Override
  public void restrictToOwner() {
    // It has no other accounts.
  }

  @Override
  public List<String> list() throws IOException {
    return disk.call(() -> List.copyOf(folder.visible.keySet()));
  }

  @Override
  public boolean exists(String name) throws IOException {
    return disk.call(() -> folder.visible.containsKey(name));
  }

  @Override
  public DiskFile open(String name) throws IOException {
    return disk.call(() -> new SimulatedFile(disk, findFile(name), pathOf(name)));
  }

  @Override
  public DiskFile create(String name) throws IOException {
    return disk.step(() -> {
      addIfAbsent(name, new Inode.File());
      findFile(name).truncate(0);
      return open(name);
    });
  }

  @Override
  public void rename(String from, String to) throws IOException {
    disk.step(() -> {
      folder.move(from, to, find(from));
      return folder;
    });
  }

  @Override
  public void delete(String name) throws IOException {
    if (disk.call(() -> folder.visible.get(name) instanceof Inode.Folder)) {
      Directory child = child(name);
      for (String entry : child.list()) {
        child.delete(entry);
      }
    }
    disk.step(() -> {
      if (exists(name)) {
        folder.move(name, null, find(name));
      }
      return folder;
    });
  }

  @Override
  public void flush() throws IOException {
    disk.flush(path, folder);
  }

  @Override
  public Optional<Closeable> tryLock(String name) throws IOException {
    disk.call(() -> addIfAbsent(name, new Inode.File()));
    return disk.lock(pathOf(name))
        ? Optional.of(() -> disk.unlock(pathOf(name)))
        : Optional.empty();
  }

  private boolean addIfAbsent(String name, Inode inode) {
    boolean absent = !folder.visible.containsKey(name);
    if (absent) {
      folder.move(null, name, inode);
    }
    return absent;
  }

  private Inode find(String name) throws IOException {
    Inode inode = folder.visible.get(name);
    if (inode == null) {
      throw new NoSuchFileException(LOCATION_PREFIX + pathOf(name));
    }
    return inode;
  }

  private Inode.File findFile(String name) throws IOException {
    if (find(name) instanceof Inode.File file) {
      return file;
    }
    throw new IOException(pathOf(name) + " is a directory");
  }

  private String pathOf(String name) {
    return path.isEmpty() ? name : path + "/" + name;
  }
}
