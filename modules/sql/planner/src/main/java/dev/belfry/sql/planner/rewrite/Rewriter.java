package dev.belfry.sql.planner.rewrite;

import com.google.common.collect.ImmutableList;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import java.util.List;
import java.util.Optional;

/** Takes a plan through the passes that need all of it, and the rules for single steps. */
public record Rewriter(StatementCatalog catalog, PlanningContext context) {
  private static final ImmutableList<Rule> JOINING =
      ImmutableList.of(new JoinSubqueries(true), new DecorrelateLateral());

  private List<Rule> placing() {
    return List.of(
        new RaiseCompute(),
        new MergeFilterIntoScan(),
        new LookUpSystemRows(),
        new UseHiddenColumns(context),
        new ExtractScanConditions(),
        new PrunePartitions(),
        new DropPinnedSortKeys());
  }

  /** {@code read} has the variables that are wanted of it. */
  public Plan rewrite(Plan logical, List<Variable> read) {
    Plan plan = topDown(JOINING, logical);
    if (plan.contains(step -> step instanceof Compute)) {
      plan = PruneColumns.from(plan, read); // a constant that nothing reads must not fail
    }
    plan = new FoldConstants(context).in(plan);
    plan = new PushDownFilters().in(plan);
    return PruneColumns.from(bottomUp(plan), read);
  }

  /** Makes joins also of the subqueries that would run as well row by row. */
  public Plan withMostJoins(Plan logical) {
    return topDown(List.of(new JoinSubqueries(false)), logical);
  }

  private Plan topDown(List<Rule> rules, Plan step) {
    return firstOf(rules, step)
        .map(better -> topDown(rules, better))
        .orElseGet(() -> step.mapInputs(input -> topDown(rules, input)));
  }

  private Plan bottomUp(Plan step) {
    return settle(step.mapInputs(this::bottomUp));
  }

  /** A rule changes a step and its inputs, and leaves what is below those. */
  private Plan settle(Plan step) {
    return firstOf(placing(), step)
        .map(better -> settle(better.mapInputs(this::settle)))
        .orElse(step);
  }

  private Optional<Plan> firstOf(List<Rule> rules, Plan step) {
    for (Rule rule : rules) {
      Optional<Plan> better = rule.apply(step, catalog);
      if (better.isPresent()) {
        return better;
      }
    }
    return Optional.empty();
  }
}
