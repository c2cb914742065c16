package dev.belfry.sql.syntax;

/** Whether a cursor can go back. */
public enum Scrolling {
  ALWAYS,
  NEVER,
  /** Its declaration does not say. */
  WHILE_CHEAP
}
