package dev.belfry.sql.planner.choose;

import dev.belfry.api.SortKey;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.estimate.Estimator;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.List;

/** What the pieces of a plan take, in about nanoseconds. */
final class Costs {
  static final double ENTRY = 15;
  static final double ROW = 50;

  /** Fetching the row of a secondary index's entry. */
  static final double TABLE_VISIT = 700;

  /** Seeking one key of a list. */
  static final double INDEX_PROBE = 700;

  /** Making a row of a system relation. */
  static final double SYSTEM_ROW = 2000;

  static final double OPEN_SCAN = 3000;
  static final double HASH_INSERT = 200;
  static final double HASH_PROBE = 40;

  /** The same two for a table that has spilled. */
  static final double SPILLED_INSERT = 1500;

  static final double SPILLED_MATCH = 4000;
  static final double TESTED_PAIR = 30;
  static final double MERGED_ROW = 150;

  /** What a row with a few values takes in a hash table. */
  static final double BYTES_PER_ROW = 200;

  /** That of a method which the session's settings have turned off. */
  static final double DISABLED = 1e15;

  private static final double COMPARISON = 40;

  private Costs() {}

  static double sort(double rows, double wanted) {
    return rows * COMPARISON * Math.log(2 + Math.min(rows, wanted)) / Math.log(2);
  }

  /** Reading a table through its cheapest index. */
  static double scan(TableScan scan, Estimator estimator) {
    double cheapest = Double.POSITIVE_INFINITY;
    for (IndexCandidate candidate : IndexCandidates.scanOf(scan, List.of()).candidates()) {
      cheapest = Math.min(cheapest, reading(scan, candidate, estimator));
    }
    return OPEN_SCAN + cheapest + ROW * estimator.rows(scan);
  }

  /** Reading the entries that the conditions on an index's first columns leave. */
  static double reading(TableScan scan, IndexCandidate candidate, Estimator estimator) {
    List<BoundExpression> bounds = new ArrayList<>();
    for (SortKey key : candidate.index().keys()) {
      Variable column = scan.table().variableOf(key.column());
      scan.conditions().stream()
          .filter(one -> one.columns().get(0).equals(column))
          .forEach(one -> bounds.add(one.source()));
      if (scan.pinned(column).isEmpty()) {
        break;
      }
    }
    double entries = estimator.rows(scan.table()) * estimator.share(scan.table(), bounds);
    return entries
        * ((candidate.isCovering() ? ENTRY : TABLE_VISIT) + (scan.filter() == null ? 0 : ROW));
  }
}
