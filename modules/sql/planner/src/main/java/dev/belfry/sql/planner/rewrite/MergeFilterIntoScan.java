package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes a filter part of the scan below it, where an index can serve it. */
final class MergeFilterIntoScan implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Filter filter && filter.input() instanceof TableScan scan)) {
      return Optional.empty();
    }
    List<BoundExpression> all = new ArrayList<>(Expressions.conjunctsOf(scan.filter()));
    all.addAll(Expressions.conjunctsOf(filter.condition()));
    return Optional.of(
        new TableScan(scan.table(), scan.conditions(), Expressions.allOf(all), scan.outputs()));
  }
}
