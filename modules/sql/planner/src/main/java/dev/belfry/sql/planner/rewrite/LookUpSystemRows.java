package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.SystemScan;
import java.util.Optional;

/** Tells a system relation the key's value that a filter above it wants. */
final class LookUpSystemRows implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Filter filter && filter.input() instanceof SystemScan scan)
        || scan.lookup() != null) {
      return Optional.empty();
    }
    return scan.byKeyIn(
            Expressions.conjunctsOf(filter.condition()),
            value -> Expressions.isFixed(value) && Conditions.isCheap(value))
        .map(narrow -> new Filter(narrow, filter.condition()));
  }
}
