package dev.belfry.sql.live.step;

import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.planner.plan.Results;
import dev.belfry.sql.planner.plan.SetCount;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.plan.WindowStep;
import dev.belfry.sql.planner.plan.With;
import dev.belfry.sql.syntax.JoinKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what keeps a logical plan from being followed by differences. */
final class Obstacles {

  private Obstacles() {}

  /** Names the first, if there is one. */
  static Optional<String> in(Plan plan) {
    if (!Plans.subqueriesOf(plan).isEmpty()) {
      return Optional.of("a subquery that is not a join");
    }
    return Optional.ofNullable(isConstant(plan) ? null : ofStep(plan))
        .or(() -> plan.inputs().stream().flatMap(input -> in(input).stream()).findFirst());
  }

  /** Whether it reads no table. */
  static boolean isConstant(Plan plan) {
    return !plan.contains(step -> step instanceof TableScan || step instanceof CteScan);
  }

  /** Whether the executor, given a condition on its rows, finds just those that its steps gave. */
  static boolean isStored(Plan plan) {
    return isConstant(plan)
        || (!(plan instanceof Aggregation || plan instanceof Distinct || plan instanceof Limit)
            && plan.inputs().stream().allMatch(Obstacles::isStored));
  }

  static boolean isRunning(Aggregation step) {
    return step.aggregates().stream()
        .allMatch(one -> RunningAggregate.suits((AggregateCall) one.expression()));
  }

  private static @Nullable String ofStep(Plan step) {
    if (step instanceof TableScan scan) {
      return scan.outputs().contains(scan.table().row()) ? "the address of a row" : null;
    } else if (step instanceof Join join) {
      return !join.lateral().isEmpty()
          ? "LATERAL"
          : join.kind() == JoinKind.FULL ? "FULL JOIN" : null;
    } else if (step instanceof Aggregation groups) {
      return ofGroups(groups);
    } else if (step instanceof Distinct distinct) {
      return distinct.isSorted() ? "DISTINCT ON" : null;
    } else if (step instanceof Limit limit) {
      return limit.ties().isEmpty() ? null : "WITH TIES";
    } else if (step instanceof WindowStep) {
      return "a window function";
    } else if (step instanceof SetCount set) {
      return set.operator().name();
    } else if (step instanceof ExpandSets) {
      return "a function that gives rows";
    } else if (step instanceof With || step instanceof CteScan || step instanceof Recursion) {
      return "a WITH query that is recursive, materialized or used twice";
    }
    return step instanceof Results
            || step instanceof Filter
            || step instanceof Compute
            || step instanceof Sort
            || step instanceof Append
        ? null
        : "a step of kind " + step.getClass().getSimpleName();
  }

  private static @Nullable String ofGroups(Aggregation step) {
    if (!step.emptySets().isEmpty()) {
      return "grouping sets";
    } else if (!step.keys().isEmpty() && isStored(step.input())) {
      return null;
    }
    return step.aggregates().stream()
        .map(one -> (AggregateCall) one.expression())
        .filter(call -> !RunningAggregate.suits(call))
        .map(call ->
            "the aggregate " + call.call().routine() + (call.distinct() ? " with DISTINCT" : ""))
        .findFirst()
        .orElse(null);
  }
}
