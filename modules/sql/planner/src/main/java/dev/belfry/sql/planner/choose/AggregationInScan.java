package dev.belfry.sql.planner.choose;

import dev.belfry.api.Aggregate;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.ScanAggregation;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.StoredType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Leaves an aggregation to the scan's workers, where it reads plain columns and no filter is left.
 */
final class AggregationInScan {
  private AggregationInScan() {}

  static Optional<ScanAggregation> of(Aggregation step) {
    List<AggregateCall> calls =
        step.aggregates().stream().map(one -> (AggregateCall) one.expression()).toList();
    if (!(step.input() instanceof IndexScan input)
        || input.scan().filter() != null
        || !input.order().isEmpty()
        || !step.emptySets().isEmpty()
        || !step.keys().stream().allMatch(key -> isCompared(key.expression(), input.scan(), false))
        || !calls.stream().allMatch(call -> suitsScan(call, input.scan()))) {
      return Optional.empty();
    }
    List<IndexScan> firstRows = new ArrayList<>();
    if (step.keys().isEmpty()) {
      calls.forEach(call -> firstRowFor(call, input.scan()).ifPresent(firstRows::add));
    }
    // The engine takes longer to set a grouping up than one outer row's few matches take here.
    if (firstRows.size() < calls.size()
        && IndexCandidates.servingOuterValues(input.scan()).findAny().isPresent()) {
      return Optional.empty();
    }
    return Optional.of(new ScanAggregation(
        input,
        step.keys(),
        step.aggregates(),
        firstRows.size() == calls.size() ? firstRows : List.of()));
  }

  private static boolean suitsScan(AggregateCall call, TableScan scan) {
    return call.body().inScan() != null
        && !call.distinct()
        && call.filter() == null
        && call.order().isEmpty()
        && call.operands().size() <= 1
        && call.operands().stream().allMatch(operand -> switch (call.body().inScan()) {
          case COUNT -> Expressions.asVariable(operand).isPresent();
          case MIN, MAX -> isCompared(operand, scan, true);
          default -> isCompared(operand, scan, true) && operand.type() instanceof StoredType;
        });
  }

  private static boolean isCompared(BoundExpression value, TableScan scan, boolean needsOrder) {
    return Expressions.asVariable(value)
        .filter(column -> scan.table().engineCompares(column, value.type(), needsOrder))
        .isPresent();
  }

  /** A minimum or a maximum is the first row of an index in that order, if there is one. */
  private static Optional<IndexScan> firstRowFor(AggregateCall call, TableScan scan) {
    boolean largest = call.body().inScan() == Aggregate.Function.MAX;
    if (!largest && call.body().inScan() != Aggregate.Function.MIN) {
      return Optional.empty();
    }
    Variable column = Expressions.asVariable(call.operands().get(0)).orElseThrow();
    List<OrderKey> order = scan.pinned(column).isPresent()
        ? List.of()
        : List.of(new OrderKey(column, largest, largest));
    return Optional.of(IndexCandidates.scanOf(scan, order))
        .filter(first -> first.candidates().stream().anyMatch(IndexCandidate::isOrdered));
  }
}
