package dev.belfry.sql.planner.plan;

import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;

/** About how many rows a table had when a plan was chosen for that. */
public record TableSize(Table table, long rows) {
  /** Among tables this small, no plan is much worse than another. */
  private static final long NEGLIGIBLE_ROWS = 100;

  private static final long TOLERATED_FACTOR = 4;

  public static TableSize of(Table table, ReadTransaction transaction) {
    return new TableSize(table, transaction.estimate(Scan.of(table)));
  }

  /** Whether the table is still of about that size. */
  public boolean stillHolds(ReadTransaction transaction) {
    long now = of(table, transaction).rows;
    return Math.max(now, rows) <= TOLERATED_FACTOR * Math.min(now, rows) + NEGLIGIBLE_ROWS;
  }
}
