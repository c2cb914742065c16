package dev.belfry.sql.syntax;

/** When a constraint is checked. */
public enum Deferral {
  NOT_DEFERRABLE,
  INITIALLY_IMMEDIATE,
  INITIALLY_DEFERRED;

  public boolean isDeferrable() {
    return this != NOT_DEFERRABLE;
  }
}
