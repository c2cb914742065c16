package dev.belfry.spi.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive lock on a file. POSIX drops a process's lock as soon as it closes any handle on that
 * file, so there the system's lock has two guards:
 *
 * <ul>
 *   <li>A second attempt from this JVM is refused before it opens the file. A static set would not
 *       reach other class loaders, but the JDK's own table of locks does. So a byte of the
 *       <em>folder</em> is locked first, only for its entry in that table: the lock is a shared
 *       one, which holds no process up and is not missed when the system drops it.
 *   <li>Other code in this process may read the file, say to copy the folder. So the file names its
 *       holder, and whoever gets the system's lock gives it back while that process lives.
 * </ul>
 */
final class ProcessLock implements Closeable {
  private static final int MAX_RECORD_BYTES = 256;
  private static final Pattern PROCESS_ID = Pattern.compile("\\d{1,18}(?= )");

  private final Path path;
  private @Nullable LocalFile folder;
  private @Nullable LocalFile file;
  private boolean recorded;

  private ProcessLock(Path path) {
    this.path = path;
  }

  static Optional<Closeable> tryTake(Path folder, String name) throws IOException {
    ProcessLock lock = new ProcessLock(folder.resolve(name));
    boolean taken = false;
    try {
      taken = lock.takeWithinJvm(folder, name) && lock.takeAmongProcesses();
      return taken ? Optional.of(lock) : Optional.empty();
    } finally {
      if (!taken) {
        lock.close();
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (LocalFile closedLast = folder;
        LocalFile held = file) {
      if (recorded && held != null) {
        recorded = false;
        held.truncate(0);
      }
    }
  }

  private synchronized boolean takeWithinJvm(Path parent, String name) throws IOException {
    if (LocalFile.WINDOWS) {
      return true; // its locks belong to a handle
    }
    folder = LocalFile.open(parent, READ);
    return folder.tryLockShared(Integer.toUnsignedLong(name.hashCode()));
  }

  private synchronized boolean takeAmongProcesses() throws IOException {
    LocalFile opened = LocalFile.open(path, READ, WRITE, CREATE);
    file = opened;
    if (!opened.tryLock() || namesAnotherLiveProcess(opened)) {
      return false;
    }
    byte[] record = recordOf(ProcessHandle.current()).getBytes(UTF_8);
    try {
      opened.truncate(0);
      opened.write(0, record, 0, record.length);
      recorded = true;
    } catch (IOException diskFull) {
      // The data must stay readable, and the system's lock holds without the record.
    }
    return true;
  }

  private boolean namesAnotherLiveProcess(LocalFile locked) throws IOException {
    byte[] bytes = new byte[(int) Math.min(locked.size(), MAX_RECORD_BYTES)];
    locked.read(0, bytes, 0, bytes.length);
    String record = new String(bytes, UTF_8);
    Matcher id = PROCESS_ID.matcher(record);
    ProcessHandle holder =
        id.lookingAt() ? ProcessHandle.of(Long.parseLong(id.group())).orElse(null) : null;
    return holder != null
        && !holder.equals(ProcessHandle.current())
        && holder.info().command().isPresent() // a killed one that awaits its parent has none
        && record.equals(recordOf(holder));
  }

  /** The start tells a process from a later one with its id, and the key a file from its copy. */
  private String recordOf(ProcessHandle process) throws IOException {
    Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    return "%s %s %s\n".formatted(process.pid(), process.info().startInstant().orElse(null), key);
  }
}
