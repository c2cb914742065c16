package dev.belfry.spi.index;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A tree that its builder can read before it is part of any version. A crash discards it. Any
 * thread may read it. A disk fault is a {@link dev.belfry.api.BelfryException}.
 */
@ConsumerType
public interface BuiltTree extends AutoCloseable {
  /** The entries as they were built. */
  Tree tree();

  /** Writes what it can of the tree now, so that the checkpoint that follows attaching is short. */
  default void flush() {}

  /** Ends reading, and frees the tree unless it was attached. Called once, by any thread. */
  @Override
  void close();
}
