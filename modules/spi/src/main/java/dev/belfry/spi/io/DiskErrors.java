package dev.belfry.spi.io;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.io.IOException;

/**
 * Words disk faults for users, the same way in the engine and in every plugin. Thread-safe. Its
 * methods return the exception, for the caller to throw.
 */
public final class DiskErrors {
  private DiskErrors() {}

  /** "cannot {@code action}: cause", with the code for a full disk or for any other I/O error. */
  public static BelfryException failed(String action, IOException cause) {
    return new BelfryException(
        isFull(cause) ? SqlState.DISK_FULL : SqlState.IO_ERROR,
        "cannot " + action + ": " + cause.getMessage(),
        cause);
  }

  /**
   * Whether a failure was for lack of space or quota. A {@link Directory} of the real file system
   * finds that out in any language; of a failure from elsewhere only the text is known.
   */
  public static boolean isFull(IOException failure) {
    String reason = String.valueOf(failure.getMessage());
    return failure instanceof DiskFullException
        || reason.contains("No space left")
        || reason.contains("not enough space")
        || reason.contains("quota exceeded");
  }

  /** Damage found at a place in a file. */
  public static BelfryException damaged(String location, long offset, String problem) {
    return new BelfryException(
        SqlState.DATA_CORRUPTED,
        "%s is damaged at offset %d: %s".formatted(location, offset, problem));
  }

  /** A file that a later release wrote. */
  public static BelfryException newerFormat(String location, int found, int supported) {
    return new BelfryException(
        SqlState.NOT_SUPPORTED,
        "%s has format version %d, and this release reads up to %d. Open it with a newer Belfry."
            .formatted(location, found, supported));
  }
}
