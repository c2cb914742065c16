package dev.belfry.shell.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A failure whose message is all that the user needs to see. */
public final class ShellFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A failure with this message. */
  public ShellFailure(String message) {
    super(message);
  }

  /** A failure that keeps its cause. */
  public ShellFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Words an I/O error, whose own message is often just a path. */
  public static String describe(IOException e) {
    if (e instanceof NoSuchFileException missing) {
      return "there is no file or folder " + missing.getFile();
    }
    if (e instanceof AccessDeniedException denied) {
      return "no permission for " + denied.getFile();
    }
    return e instanceof FileSystemException || e.getMessage() == null
        ? e.toString()
        : e.getMessage();
  }

  /** Throws if Ctrl-C has been pressed, which Gogo passes on as an interrupt. */
  public static void checkCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new ShellFailure("cancelled");
    }
  }
}
