package dev.belfry.spi.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A directory of the real file system. */
final class LocalDirectory implements Directory {
  private final Path path;

  private LocalDirectory(Path path) {
    this.path = path;
  }

  static LocalDirectory at(Path path) throws IOException {
    Path absolute = path.toAbsolutePath().normalize();
    Path parent = absolute.getParent();
    if (parent != null && !Files.isDirectory(absolute)) {
      if (Files.exists(absolute)) {
        throw new IOException(absolute + " is not a directory");
      }
      LocalDirectory above = at(parent);
      try {
        Files.createDirectories(absolute, OwnerOnly.folder(absolute));
      } catch (IOException e) {
        throw DiskFullException.ifNoSpaceAt(parent, e);
      }
      above.flush();
    }
    return new LocalDirectory(absolute);
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public Directory child(String name) throws IOException {
    return at(path.resolve(name));
  }

  @Override
  public List<String> list() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    }
  }

  @Override
  public boolean exists(String name) {
    return Files.exists(path.resolve(name));
  }

  @Override
  public DiskFile open(String name) throws IOException {
    return LocalFile.open(path.resolve(name), READ, WRITE);
  }

  @Override
  public DiskFile create(String name) throws IOException {
    try {
      return LocalFile.open(path.resolve(name), READ, WRITE, CREATE, TRUNCATE_EXISTING);
    } catch (IOException e) {
      throw DiskFullException.ifNoSpaceAt(path, e);
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    try {
      Files.move(path.resolve(from), path.resolve(to), ATOMIC_MOVE);
    } catch (IOException e) {
      throw DiskFullException.ifNoSpaceAt(path, e);
    }
  }

  @Override
  public void delete(String name) throws IOException {
    Path target = path.resolve(name);
    if (Files.isDirectory(target, NOFOLLOW_LINKS)) {
      LocalDirectory child = new LocalDirectory(target);
      for (String entry : child.list()) {
        child.delete(entry);
      }
    }
    Files.deleteIfExists(target);
  }

  @Override
  public void flush() throws IOException {
    // Windows cannot open a directory; NTFS journals its entries instead.
    if (!LocalFile.WINDOWS) {
      try (LocalFile directory = LocalFile.open(path, READ)) {
        directory.force(true);
      }
    }
  }

  @Override
  public Optional<Closeable> tryLock(String name) throws IOException {
    return ProcessLock.tryTake(path, name);
  }

  @Override
  public void restrictToOwner() throws IOException {
    OwnerOnly.restrictTree(path);
  }
}
