package dev.belfry.sql.syntax;

/** When a trigger fires. */
public enum TriggerTiming {
  BEFORE,
  AFTER,
  INSTEAD_OF
}
