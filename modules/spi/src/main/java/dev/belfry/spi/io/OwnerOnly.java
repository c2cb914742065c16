package dev.belfry.spi.io;

import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps files from other accounts. A mode is given at creation, since whoever opens a file before a
 * later change keeps their access. A file system without POSIX modes is left to its own rules.
 */
final class OwnerOnly {
  private static final Set<PosixFilePermission> FILE = Set.of(OWNER_READ, OWNER_WRITE);
  private static final Set<PosixFilePermission> FOLDER =
      Set.of(OWNER_READ, OWNER_WRITE, OWNER_EXECUTE);

  private OwnerOnly() {}

  static FileAttribute<?>[] file(Path path) {
    return attributes(path, FILE);
  }

  static FileAttribute<?>[] folder(Path path) {
    return attributes(path, FOLDER);
  }

  /** As {@link Directory#restrictToOwner}. It opens no file, which would drop a lock on it. */
  static void restrictTree(Path folder) throws IOException {
    if (hasModes(folder)) {
      try {
        restrict(folder);
      } finally {
        restrictContents(folder);
      }
    }
  }

  private static void restrictContents(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.filter(path -> !Files.isSymbolicLink(path)).toList()) {
        try {
          restrict(entry);
          if (Files.isDirectory(entry)) {
            restrictContents(entry);
          }
        } catch (IOException anotherOwners) {
          // Such as lost+found, or settings that root put there. The folder above shields it.
        }
      }
    }
  }

  private static void restrict(Path path) throws IOException {
    Set<PosixFilePermission> permissions = new HashSet<>(Files.getPosixFilePermissions(path));
    if (permissions.retainAll(FOLDER)) {
      Files.setPosixFilePermissions(path, permissions);
    }
  }

  private static FileAttribute<?>[] attributes(Path path, Set<PosixFilePermission> permissions) {
    return hasModes(path)
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)}
        : new FileAttribute<?>[0];
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
