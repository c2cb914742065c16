package dev.belfry.notify;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import dev.belfry.spi.queue.ByteQueue;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the backlog in one file while no queue plugin is there, so that listeners can go on
 * reading. No commit prepares against it. Those that had already prepared are appended in memory.
 */
final class StandInQueue implements ByteQueue {
  private static final String FILE = "backlog";

  /** Starts the file; the last byte is the format version. */
  private static final byte[] HEADER = {'B', 'e', 'l', 'f', 'r', 'y', 'B', 1};

  private final Directory directory;
  private final long start;

  @GuardedBy("this")
  private @Nullable DiskFile file;

  @GuardedBy("this")
  private long savedEnd;

  @GuardedBy("this")
  private byte[] unsaved = {};

  @GuardedBy("this")
  private int unsavedLength;

  StandInQueue(Directory directory, long start) {
    this.directory = directory;
    this.start = start;
    this.savedEnd = start;
  }

  @Override
  public long capacity() {
    return ByteQueue.pageStart(Long.MAX_VALUE);
  }

  @Override
  public synchronized void allocate(long end) {
    if (unsavedLength > 0) {
      try {
        if (file == null) {
          file = directory.create(FILE);
        }
        file.write(0, HEADER, 0, HEADER.length);
        file.write(HEADER.length + savedEnd - start, unsaved, 0, unsavedLength);
      } catch (IOException e) {
        throw DiskErrors.failed("save the notification queue in " + directory.location(), e);
      }
      savedEnd += unsavedLength;
      unsavedLength = 0;
    }
    if (end - savedEnd > unsaved.length) {
      unsaved = Arrays.copyOf(unsaved, Math.toIntExact(end - savedEnd));
    }
  }

  @Override
  public synchronized void append(byte[] source, int length) {
    System.arraycopy(source, 0, unsaved, unsavedLength, length);
    unsavedLength += length;
  }

  @Override
  public void read(long offset, byte[] target, int length) {
    DiskFile saved;
    int savedLength;
    synchronized (this) {
      saved = file;
      savedLength = (int) Math.max(0, Math.min(length, savedEnd - offset));
      if (savedLength < length) {
        int from = (int) (offset + savedLength - savedEnd);
        System.arraycopy(unsaved, from, target, savedLength, length - savedLength);
      }
    }
    if (saved != null && savedLength > 0) {
      try {
        saved.read(HEADER.length + offset - start, target, 0, savedLength);
      } catch (IOException e) {
        throw DiskErrors.failed("read " + saved.location(), e);
      }
    }
  }

  @Override
  public boolean trim(long tail) {
    return false;
  }

  @Override
  public synchronized void close() {
    if (file != null) {
      try {
        file.close();
      } catch (IOException e) {
        throw DiskErrors.failed("close the notification queue in " + directory.location(), e);
      }
    }
  }
}
