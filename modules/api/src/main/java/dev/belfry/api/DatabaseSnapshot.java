package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A hold on a database as of one commit, which {@link Session#beginAt} reads. Like a transaction it
 * keeps old pages and the index plugin in use, so hold it briefly. Thread-safe.
 */
@ProviderType
public interface DatabaseSnapshot extends AutoCloseable {

  /** The number of the last commit in it. The engine numbers those of all databases together. */
  long commitNumber();

  /** Another hold on the same, which its taker closes. Fails once this one is closed. */
  DatabaseSnapshot share();

  /** Ends this hold. May be called again. */
  @Override
  void close();
}
