package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.syntax.JoinKind;
import java.util.Collections;
import java.util.Optional;

/** Computes values after a join or a sort instead of before, so that an index can serve those. */
final class RaiseCompute implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (step instanceof Sort sort
        && sort.input() instanceof Compute compute
        && mayRise(compute, sort)) {
      return Optional.of(new Compute(new Sort(compute.input(), sort.keys()), compute.values()));
    }
    if (!(step instanceof Join join) || join.kind() == JoinKind.FULL) {
      return Optional.empty();
    }
    if (join.left() instanceof Compute left && mayRise(left, join)) {
      return Optional.of(
          new Compute(join.on(left.input(), join.right(), join.condition()), left.values()));
    }
    return join.kind() == JoinKind.INNER
            && join.lateral().isEmpty()
            && join.right() instanceof Compute right
            && mayRise(right, join)
        ? Optional.of(
            new Compute(join.on(join.left(), right.input(), join.condition()), right.values()))
        : Optional.empty();
  }

  private static boolean mayRise(Compute compute, Plan above) {
    return Output.expressionsOf(compute.values()).stream().allMatch(Conditions::isCheap)
        && Collections.disjoint(
            Output.variablesOf(compute.values()), Expressions.variablesOf(above.expressions()));
  }
}
