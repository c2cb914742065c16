package dev.belfry.spi.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A folder of files. Thread-safe, and no call is harmed by {@link Thread#interrupt} or clears the
 * flag. What it creates is for its owner alone.
 *
 * <p>What Belfry assumes of a disk, and no more:
 *
 * <ul>
 *   <li>A write lasts once {@link DiskFile#flush} has returned. Before that, a crash keeps any
 *       subset of its 512-byte sectors, whatever the order of the writes.
 *   <li>A write never damages bytes outside its range, even in the same sector.
 *   <li>A creation, rename or deletion lasts once {@link #flush} of its directory has returned.
 *       Before that, a crash may undo it; a rename is undone whole or not at all.
 *   <li>After a failed flush, the unflushed writes may be lost even if a later flush succeeds.
 *   <li>Any write may fail for lack of space, even an overwrite, and may then be there in part.
 * </ul>
 */
@ProviderType
public interface Directory {
  /** The directory at {@code path} on the real file system, created if it is missing. */
  static Directory of(Path path) throws IOException {
    return LocalDirectory.at(path);
  }

  /** Where this is, for messages. */
  String location();

  /** The subdirectory of this name, created and made to last if it is missing. */
  Directory child(String name) throws IOException;

  /** The names of the files and subdirectories here, sorted. */
  List<String> list() throws IOException;

  /** Whether a file or subdirectory has this name. */
  boolean exists(String name) throws IOException;

  /** Opens a file for reading and writing; fails if it is missing. */
  DiskFile open(String name) throws IOException;

  /** Creates an empty file, in place of any that has this name. */
  DiskFile create(String name) throws IOException;

  /** Renames a file atomically, in place of any that has the new name. */
  void rename(String from, String to) throws IOException;

  /** Deletes a file, or a subdirectory with all that it holds. Does nothing if it is missing. */
  void delete(String name) throws IOException;

  /** Makes the creations, renames and deletions here last. */
  void flush() throws IOException;

  /**
   * Takes an exclusive lock of this name, which ends when it is closed or its process dies. Empty
   * if this or another process holds it.
   */
  Optional<Closeable> tryLock(String name) throws IOException;

  /**
   * Takes all rights to this directory and its contents from everybody but their owner. Fails if
   * the directory itself stays open to others. Follows no links.
   */
  void restrictToOwner() throws IOException;
}
