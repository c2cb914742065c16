package dev.belfry.sql.syntax;

/** The ways to combine the rows of two queries. */
public enum SetOperator {
  UNION,
  INTERSECT,
  EXCEPT
}
