package dev.belfry.scan;

import dev.belfry.spi.codec.Entries;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One execution of a plan. For one thread at a time. */
sealed interface Run extends AutoCloseable permits SerialRun, ParallelRun, PartRun {
  /** Takes batches inside the workers, instead of the caller. */
  interface Sinks {
    /** What takes one further worker's batches. Called before any worker starts. */
    Consumer<Entries> add();
  }

  /**
   * The next batch, which is not empty and is valid until the next call; null at the end. A run
   * with sinks returns only that null.
   */
  @Nullable
  Entries next();

  /** How many batches it may hold at once. */
  int maxBatches();

  /** The workers, whose counts may be read after closing. */
  List<Worker> workers();

  /** The plugin that divides the work, or {@code serial}. */
  String coordinator();

  /** Returns once no worker reads a tree. Called once. */
  @Override
  void close();

  /** Whether other runs have the rest of the scan. */
  default boolean isPart() {
    return false;
  }
}
