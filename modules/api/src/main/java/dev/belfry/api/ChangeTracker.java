package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Collects the changes to some of a database's tables, however and on whichever member they were
 * committed. A commit only leaves its keys here; the rows are read by whoever takes them.
 * Thread-safe.
 */
@ProviderType
public interface ChangeTracker extends AutoCloseable {

  /**
   * Adds the table with this OID. Its changes are complete from the snapshot of the next
   * {@link #take} on. What that call itself says of the table may be wrong, and is to be ignored.
   */
  void watch(long tableOid);

  /** Takes a table out again. */
  void unwatch(long tableOid);

  /**
   * The newest snapshot, and how it differs from that of the call before. The caller closes it.
   * Fails with {@link SqlState#PLUGIN_UNAVAILABLE} while the index plugin is absent.
   */
  TrackedChanges take();

  /** Stops collecting. May be called again. */
  @Override
  void close();
}
