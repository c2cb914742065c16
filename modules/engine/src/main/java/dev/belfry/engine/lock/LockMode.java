package dev.belfry.engine.lock;

/** How strongly a lock is held, weakest first. */
public enum LockMode {
  /** A table's name, by each of its writers. */
  SHARED,

  /** A row that is locked but not yet changed. It keeps out writers, but not a mere observer. */
  UPDATE,

  /** A key that is being changed, or a name whose definition is. */
  EXCLUSIVE;

  boolean conflictsWith(LockMode other) {
    return this != SHARED || other != SHARED;
  }
}
