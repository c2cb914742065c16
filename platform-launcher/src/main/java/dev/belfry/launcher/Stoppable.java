package dev.belfry.launcher;

import java.io.PrintStream;

/** What holds a data directory for the length of a run. */
interface Stoppable {
  /** Any thread may call it, once. False after a failure, which it has printed. */
  boolean stop(PrintStream err);
}
