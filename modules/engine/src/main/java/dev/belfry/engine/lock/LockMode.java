package dev.belfry.engine.lock;

import dev.belfry.api.LockStrength;

/**
 * How a lock is held: how strongly, and whether its holder is changing what it is on. Only the
 * strength matters to other holders, and only the change to an observer.
 */
public enum LockMode {
  /** A row whose keys must stay. */
  KEY_SHARE(LockStrength.KEY_SHARE, false),
  /** A row that must stay as it is, or a table's name by each of its writers. */
  SHARED(LockStrength.SHARE, false),
  /** A row that is locked for a change that leaves its keys. */
  NO_KEY_UPDATE(LockStrength.NO_KEY_UPDATE, false),
  /** A row that is being inserted, or changed apart from its keys. */
  NO_KEY_EXCLUSIVE(LockStrength.NO_KEY_UPDATE, true),
  /** A row that is locked for any change. */
  UPDATE(LockStrength.UPDATE, false),
  /** A key that is being changed, or a name whose definition is. */
  EXCLUSIVE(LockStrength.UPDATE, true);

  private final LockStrength strength;
  private final boolean changes;

  LockMode(LockStrength strength, boolean changes) {
    this.strength = strength;
    this.changes = changes;
  }

  /** The mode of one who only locks. */
  public static LockMode of(LockStrength strength) {
    return switch (strength) {
      case KEY_SHARE -> KEY_SHARE;
      case SHARE -> SHARED;
      case NO_KEY_UPDATE -> NO_KEY_UPDATE;
      case UPDATE -> UPDATE;
    };
  }

  /** Whether an observer waits for it. */
  public boolean changes() {
    return changes;
  }

  public boolean conflictsWith(LockMode other) {
    if (this == KEY_SHARE || other == KEY_SHARE) {
      return strength == LockStrength.UPDATE || other.strength == LockStrength.UPDATE;
    }
    return this != SHARED || other != SHARED;
  }

  /** Whether its holder has no need of {@code other}. */
  public boolean covers(LockMode other) {
    return strength.compareTo(other.strength) >= 0 && (changes || !other.changes);
  }

  /** The weakest mode that covers both. */
  public LockMode with(LockMode other) {
    if (covers(other)) {
      return this;
    }
    return other.covers(this) ? other : EXCLUSIVE;
  }
}
