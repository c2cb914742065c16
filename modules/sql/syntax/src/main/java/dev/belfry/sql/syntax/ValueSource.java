package dev.belfry.sql.syntax;

/** What the expression of a column is for. */
public enum ValueSource {
  DEFAULT,
  STORED,
  VIRTUAL,
  /** The column is hidden, and holds a key or the condition of indexes. */
  INDEXED
}
