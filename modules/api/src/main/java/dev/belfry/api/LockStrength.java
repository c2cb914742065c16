package dev.belfry.api;

/**
 * How strongly a row is locked, weakest first. A row's <i>keys</i> are its columns in the primary
 * key or in a unique index.
 */
public enum LockStrength {
  /** Keeps others from deleting the row or changing its keys. Conflicts with {@link #UPDATE}. */
  KEY_SHARE,
  /** Keeps others from changing the row. Conflicts with {@link #NO_KEY_UPDATE} and stronger. */
  SHARE,
  /** What an update takes that changes no key. Conflicts with all but {@link #KEY_SHARE}. */
  NO_KEY_UPDATE,
  /** What a delete takes, or an update that changes a key. Conflicts with every strength. */
  UPDATE
}
