package dev.belfry.sql.planner.plan;

/** How a join finds its pairs. All keep the order of the left rows, unless right ones follow. */
public enum JoinMethod {
  /** It is yet to be chosen. */
  NONE,
  /** Holds the right rows by their keys. */
  HASH,
  /** Scans the right table for a batch of left keys at a time, as a list. */
  INDEX,
  /** Both sides come in the order of their keys. */
  MERGE,
  /** Holds the right rows, and tries all for each left row. */
  LOOP,
  /** Runs the right side anew for each left row. */
  LATERAL
}
