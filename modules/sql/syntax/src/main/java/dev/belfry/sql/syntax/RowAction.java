package dev.belfry.sql.syntax;

/** What a statement does with one row. */
public enum RowAction {
  INSERT,
  UPDATE,
  DELETE,
  NOTHING
}
