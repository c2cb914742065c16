package dev.belfry.launcher;

import java.io.PrintStream;

/**
 * Ends a server whose JVM has failed it, so that a supervisor restarts it. The engine and the
 * gateway report the death of a vital thread as an {@link InternalError}.
 */
final class FatalErrors implements Thread.UncaughtExceptionHandler {
  /** {@code EX_SOFTWARE}. */
  private static final int EXIT_STATUS = 70;

  private final PrintStream err;

  private FatalErrors(PrintStream err) {
    this.err = err;
  }

  static void install(PrintStream err) {
    Thread.setDefaultUncaughtExceptionHandler(new FatalErrors(err));
  }

  /** Halts, since an orderly stop needs the memory and threads that have failed. */
  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    boolean fatal =
        failure instanceof VirtualMachineError && !(failure instanceof StackOverflowError);
    try {
      err.println("belfry: thread " + thread.getName() + " failed" + (fatal ? "; exiting" : ""));
      failure.printStackTrace(err);
    } finally {
      if (fatal) {
        Runtime.getRuntime().halt(EXIT_STATUS);
      }
    }
  }
}
