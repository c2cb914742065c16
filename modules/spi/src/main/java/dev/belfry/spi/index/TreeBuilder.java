package dev.belfry.spi.index;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Builds a tree from entries in strictly ascending order, in bounded memory. For one thread at a
 * time. A disk fault is a {@link dev.belfry.api.BelfryException}, after which it is only closed.
 */
@ConsumerType
public interface TreeBuilder extends AutoCloseable {
  /** Appends an entry whose key is followed directly by its value in {@code bytes}. */
  void add(byte[] bytes, int offset, int keyLength, int valueLength);

  /**
   * Flushes what has been written so far, so that {@link BuiltTree#flush} will have less to do. It
   * may run on another thread beside {@link #add}.
   */
  default void flushAhead() {}

  /** Ends the build. The caller closes the result. */
  BuiltTree finish();

  /** Discards the entries, unless the build was finished. */
  @Override
  void close();
}
