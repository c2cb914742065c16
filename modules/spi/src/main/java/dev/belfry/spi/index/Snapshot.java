package dev.belfry.spi.index;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * One version of all trees, unchanging until it is closed. Thread-safe. The engine makes one for
 * each commit group and shares it among readers, so making and closing one must be cheap. Holding
 * one for long may cost disk space, but no more memory than the store's budget. A disk fault or
 * damage is a {@link dev.belfry.api.BelfryException}.
 */
@ConsumerType
public interface Snapshot extends AutoCloseable {
  /** The number of the update that made it. */
  long versionNumber();

  /** A tree as of this version; an empty one if there is none with that id. */
  Tree tree(long treeId);

  /** Called once, by any thread, after the last cursor on it has closed. Does no I/O. */
  @Override
  void close();
}
