package dev.belfry.spi.index;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * The changes that make one new version, invisible to every existing snapshot. For one thread at a
 * time. The store copies what it keeps of keys and values.
 *
 * <p>An update cannot be undone, so it must not fail because a write does: a store goes over its
 * memory budget instead, and says so through {@link Store#ensureRoom}. If an update does fail, as
 * on a damaged page, existing snapshots stay readable and no other update follows.
 */
@ConsumerType
public interface Update {
  /** Adds an entry or replaces its value. A tree exists from its first entry. */
  void put(long treeId, byte[] key, byte[] value);

  /** Removes an entry, if it is there. */
  void delete(long treeId, byte[] key);

  /** Removes a tree, if it is there. Its id is never used again. */
  void drop(long treeId);

  /** Takes over a built tree under an unused id. Readers of it remain valid until it is closed. */
  void attach(long treeId, BuiltTree tree);

  /** Ends the update and returns a snapshot of the new version. */
  Snapshot finish();
}
