package dev.belfry.sql.syntax;

/** What becomes of the rows that refer to a key when that is changed or deleted. */
public enum ReferentialAction {
  NO_ACTION,
  RESTRICT,
  CASCADE,
  SET_NULL,
  SET_DEFAULT
}
