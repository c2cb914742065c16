package dev.belfry.sql.planner.rewrite;

import com.google.common.collect.ImmutableList;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.plan.Plan;
import java.util.Optional;

/** Applies the rules to each step, from the leaves up, until none applies. */
public final class Rewriter {
  private static final ImmutableList<Rule> RULES = ImmutableList.of(
      new MergeFilterIntoScan(), new ExtractScanConditions(), new DropPinnedSortKeys());

  private Rewriter() {}

  public static Plan rewrite(Plan plan, StatementCatalog catalog) {
    return PruneColumns.from(applyRules(plan, catalog));
  }

  private static Plan applyRules(Plan plan, StatementCatalog catalog) {
    Plan step = plan.mapInputs(input -> applyRules(input, catalog));
    for (Rule rule : RULES) {
      Optional<Plan> better = rule.apply(step, catalog);
      if (better.isPresent()) {
        return applyRules(better.get(), catalog);
      }
    }
    return step;
  }
}
