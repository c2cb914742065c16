package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Moves the parts of a scan's filter that the engine can test into its conditions. */
final class ExtractScanConditions implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof TableScan scan) || scan.filter() == null) {
      return Optional.empty();
    }
    ConditionMatcher matcher = new ConditionMatcher(scan.table(), catalog);
    Set<BoundExpression> taken = Collections.newSetFromMap(new IdentityHashMap<>(2));
    scan.conditions().forEach(condition -> taken.add(condition.source()));
    List<ScanCondition> conditions = new ArrayList<>(scan.conditions());
    List<BoundExpression> left = new ArrayList<>();
    for (BoundExpression conjunct : Expressions.conjunctsOf(scan.filter())) {
      Optional<ScanCondition> found =
          taken.contains(conjunct) ? Optional.empty() : matcher.match(conjunct);
      found.ifPresent(conditions::add);
      boolean isCovered = found.filter(ScanCondition::isExact).isPresent();
      for (BoundExpression list : ImpliedLists.of(conjunct)) {
        Optional<ScanCondition> implied = matcher.match(list);
        implied.filter(one -> !conditions.contains(one)).ifPresent(conditions::add);
        isCovered |= implied.isPresent() && ImpliedLists.isOnlyList(conjunct);
      }
      if (!isCovered) {
        left.add(conjunct);
      }
    }
    return conditions.size() == scan.conditions().size()
        ? Optional.empty()
        : Optional.of(
            new TableScan(scan.table(), conditions, Expressions.allOf(left), scan.outputs()));
  }
}
