package dev.belfry.engine.lock;

/** Writers share a table's name; a change of definition, a row and a key are held exclusively. */
public enum LockMode {
  SHARED,
  EXCLUSIVE;

  boolean conflictsWith(LockMode other) {
    return this == EXCLUSIVE || other == EXCLUSIVE;
  }
}
