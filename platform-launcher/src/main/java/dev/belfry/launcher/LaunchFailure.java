package dev.belfry.launcher;

import org.jspecify.annotations.Nullable;

/** A reason not to go on, as the line to print and the exit status. */
final class LaunchFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  private LaunchFailure(int status, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  LaunchFailure(String message) {
    this(1, message, null);
  }

  LaunchFailure(String message, Throwable cause) {
    this(1, message + ": " + cause.getMessage(), cause);
  }

  static LaunchFailure usage(String message) {
    return new LaunchFailure(2, message + ". See belfry --help.", null);
  }
}
