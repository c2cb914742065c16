package dev.belfry.spi.io;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A failure for lack of space or quota. The JDK reports those with nothing but the system's text,
 * in the user's language, so they are told by the state of the disk instead.
 */
final class DiskFullException extends IOException {
  private static final long serialVersionUID = 1;

  /** A file system keeps some of what it calls free for its own records. */
  private static final long NEARLY_NOTHING_BYTES = 4 << 20;

  private DiskFullException(IOException cause) {
    super(cause.getMessage(), cause);
  }

  /** The failure of any change at this path, marked as for lack of space if none is left. */
  static IOException ifNoSpaceAt(Path path, IOException failure) {
    boolean hasKnownCause =
        failure.getClass() != IOException.class && failure.getClass() != FileSystemException.class;
    try {
      return !hasKnownCause && Files.getFileStore(path).getUsableSpace() < NEARLY_NOTHING_BYTES
          ? new DiskFullException(failure)
          : failure;
    } catch (IOException unmeasurable) {
      failure.addSuppressed(unmeasurable);
      return failure;
    }
  }

  /**
   * The failure of a write that was to end at {@code end}. A quota does not show in the free space,
   * but in a writable file that cannot grow: a failing device shows only at the flush, or makes its
   * file system read-only.
   */
  static IOException ifNoRoomFor(Path file, long end, IOException failure) {
    try {
      if (failure.getClass() == IOException.class
          && Files.isWritable(file)
          && Files.size(file) < end) {
        return new DiskFullException(failure);
      }
    } catch (IOException unmeasurable) {
      failure.addSuppressed(unmeasurable);
    }
    return ifNoSpaceAt(file, failure);
  }
}
