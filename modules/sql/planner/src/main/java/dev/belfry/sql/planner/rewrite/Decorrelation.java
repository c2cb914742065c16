package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A query without the conditions that tie it to an outer one.
 *
 * @param conditions those, as the outer query would write them
 */
record Decorrelation(Plan rows, List<BoundExpression> conditions) {
  /** Nothing unless only such conditions read the outer row. */
  static Optional<Decorrelation> of(Plan inner, List<Correlation> correlations) {
    List<OuterValue> slots = Expressions.map(correlations, Correlation::value);
    List<BoundExpression> conditions = new ArrayList<>();
    Plan rows = pull(inner, slots, conditions);
    conditions.replaceAll(condition -> Correlation.resolve(condition, correlations));
    return Collections.disjoint(Plans.outerValuesOf(rows), slots)
            && (conditions.isEmpty() || !Plans.isVolatile(inner))
            && conditions.stream().noneMatch(Expressions::isVolatile)
        ? Optional.of(new Decorrelation(rows, conditions))
        : Optional.empty();
  }

  private static Plan pull(Plan step, List<OuterValue> slots, List<BoundExpression> pulled) {
    if (step instanceof Filter filter) {
      List<BoundExpression> kept = new ArrayList<>();
      for (BoundExpression conjunct : Expressions.conjunctsOf(filter.condition())) {
        (Expressions.contains(conjunct, slots::contains) ? pulled : kept).add(conjunct);
      }
      return Plans.filtered(pull(filter.input(), slots, pulled), kept);
    } else if (step instanceof Join join && join.kind() != JoinKind.FULL) {
      boolean pullsRight = join.kind() == JoinKind.INNER && join.lateral().isEmpty();
      return join.on(
          pull(join.left(), slots, pulled),
          pullsRight ? pull(join.right(), slots, pulled) : join.right(),
          join.condition());
    }
    // A value would be computed for rows that the conditions were to keep from it.
    return step instanceof Compute compute
            && Output.expressionsOf(compute.values()).stream()
                .allMatch(one -> one instanceof Constant)
        ? step.mapInputs(input -> pull(input, slots, pulled))
        : step;
  }
}
