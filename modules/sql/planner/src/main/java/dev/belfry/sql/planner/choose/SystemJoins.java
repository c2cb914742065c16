package dev.belfry.sql.planner.choose;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.JoinMethod;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.syntax.JoinKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins a system relation by looking up the key of each left row. */
record SystemJoins(Chooser chooser, JoinGraph graph, JoinPair pair) {
  /** The scan, if a step is only that and perhaps a filter. */
  static Optional<SystemScan> scanOf(Plan step) {
    Plan source = step instanceof Filter filter ? filter.input() : step;
    return source instanceof SystemScan scan ? Optional.of(scan) : Optional.empty();
  }

  @Nullable
  Candidate cheapest() {
    Plan right = graph.systemInput(pair.right.members());
    if (right == null || pair.kind == JoinKind.FULL) {
      return null;
    }
    return scanOf(right)
        .filter(scan -> scan.lookup() == null || scan.likelyRows() > 1)
        .flatMap(scan -> scan.byKeyIn(
            pair.conjuncts,
            value ->
                graph.isWithin(value, pair.left.members()) && Plans.suitWorkers(List.of(value))))
        .map(scan -> pair.by(
            JoinMethod.LATERAL,
            pair.left.rows() * (Costs.OPEN_SCAN + scan.likelyRows() * Costs.SYSTEM_ROW),
            () -> join(right, scan)))
        .orElse(null);
  }

  private Join join(Plan right, SystemScan scan) {
    SystemScan.Lookup lookup = requireNonNull(scan.lookup());
    OuterValue key = chooser.variables.outerValue(lookup.value());
    Plan rows = scan.with(new SystemScan.Lookup(lookup.key(), key, lookup.isList()));
    return Join.by(
        JoinMethod.LATERAL,
        pair.kind,
        pair.left.plan().get(),
        right instanceof Filter filter ? new Filter(rows, filter.condition()) : rows,
        List.of(),
        Expressions.allOf(pair.conjuncts),
        List.of(new Correlation(key, lookup.value())));
  }
}
