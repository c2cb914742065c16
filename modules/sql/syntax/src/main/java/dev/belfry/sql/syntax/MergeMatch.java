package dev.belfry.sql.syntax;

/** Which sides of MERGE's join a row has. */
public enum MergeMatch {
  MATCHED,
  /** It is only in the source. */
  NOT_MATCHED,
  /** It is only in the table. */
  NOT_MATCHED_BY_SOURCE
}
