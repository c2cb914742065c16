package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A point in a transaction. It is valid until it is released, or the transaction goes back to an
 * earlier one; after that its methods fail with {@link SqlState#UNKNOWN_SAVEPOINT}. For its
 * transaction's thread.
 */
@ProviderType
public interface Savepoint {
  /**
   * Undoes the writes, definitions, notifications and LISTEN changes made since, gives back the
   * locks taken since, and closes the cursors opened since. This savepoint stays valid.
   */
  void rollback();

  /** Forgets this savepoint and all later ones, and keeps what was done. */
  void release();
}
