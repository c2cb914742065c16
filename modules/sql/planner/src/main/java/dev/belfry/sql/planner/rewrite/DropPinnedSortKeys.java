package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.List;
import java.util.Optional;

/** Stops sorting by columns that a scan lets have only one value. */
final class DropPinnedSortKeys implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Sort sort && sort.input() instanceof TableScan scan)) {
      return Optional.empty();
    }
    List<OrderKey> keys = sort.keys().stream()
        .filter(key -> scan.pinned((Variable) key.expression()).isEmpty())
        .toList();
    if (keys.size() == sort.keys().size()) {
      return Optional.empty();
    }
    return Optional.of(keys.isEmpty() ? scan : new Sort(scan, keys));
  }
}
