package dev.belfry.sql.planner.choose;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plan.Aggregation;
import dev.belfry.sql.planner.plan.Plan.Sort;
import dev.belfry.sql.planner.plan.Plan.TableScan;
import java.util.List;

/** Replaces each table scan by a way to read it, which may also do the work of the step above. */
public final class Chooser {
  private Chooser() {}

  public static Plan choose(Plan step, StatementCatalog catalog) {
    if (step instanceof TableScan scan) {
      return access(scan, List.of(), catalog);
    } else if (step instanceof Sort sort && sort.input() instanceof TableScan scan) {
      return access(scan, sort.keys(), catalog);
    }
    Plan chosen = step.mapInputs(input -> choose(input, catalog));
    return chosen instanceof Aggregation aggregation
        ? AggregationInScan.of(aggregation).orElse(chosen)
        : chosen;
  }

  private static Plan access(TableScan scan, List<OrderKey> order, StatementCatalog catalog) {
    return LookupByKey.of(scan, catalog).orElseGet(() -> IndexCandidates.scanOf(scan, order));
  }
}
