package dev.belfry.sql.planner;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Window;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Results;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.WindowStep;
import java.util.ArrayList;
import java.util.List;

/**
 * Spells out one query. Each step may compute some of its expressions, which the later steps then
 * read as variables. What is left is computed last, only for the rows that are wanted.
 */
final class QueryBuilder {
  private final PlanBuilder plans;
  private final Select select;
  private final Steps steps;
  private final RowLocks locks;

  QueryBuilder(PlanBuilder plans, Select select) {
    this.plans = plans;
    this.select = select;
    this.locks = new RowLocks(plans);
    Plan rows = plans.rowsOf(select.from(), select.where());
    this.steps = new Steps(plans, select.locks().isEmpty() ? rows : locks.holdingSubqueries(rows));
  }

  /** That of a whole statement, whose values are computed as the client reads them. */
  Plan results() {
    List<Output> outputs = build();
    return locks.around(new Results(steps.plan, outputs));
  }

  Branch branch() {
    List<Output> outputs = build();
    return new Branch(
        locks.around(Compute.over(
            steps.plan,
            outputs.stream()
                .filter(one -> !(one.expression() instanceof Variable))
                .toList())),
        Expressions.map(
            outputs, one -> one.expression() instanceof Variable same ? same : one.variable()));
  }

  private List<Output> build() {
    List<BoundExpression> selected = Output.expressionsOf(select.outputs());
    List<BoundExpression> keys = Expressions.concat(
        OrderKey.expressionsOf(select.orderBy()),
        requireNonNullElse(select.distinctOn(), List.of()));
    List<BoundExpression> all = Expressions.concat(selected, keys);
    if (select.grouping() != null) {
      new GroupBuilder(plans, steps).group(select.grouping(), all);
    }
    windows(all);
    if (!steps.open(keys, Expressions::isSetCall).isEmpty()
        || (select.distinctOn() != null && select.orderBy().isEmpty())) {
      steps.expandSets(all);
    }
    List<OrderKey> order = sortAndDistinct(selected);
    if (!select.locks().isEmpty()) {
      steps.plan = locks.lock(steps.plan, select.locks());
    }
    steps.expandSets(selected);
    Select.Slice slice = select.slice();
    if (!slice.isAll()) {
      steps.plan = new Limit(
          steps.plan,
          Expressions.mapIfPresent(slice.limit(), plans::resolve),
          Expressions.mapIfPresent(slice.offset(), plans::resolve),
          slice.withTies() ? variablesOf(order) : List.of());
    }
    return Output.mapAll(select.outputs(), steps::current);
  }

  private void windows(List<BoundExpression> expressions) {
    List<BoundExpression> calls = steps.open(expressions, part -> part instanceof WindowCall);
    while (!calls.isEmpty()) {
      Window first = ((WindowCall) calls.get(0)).window();
      List<BoundExpression> alike = calls.stream()
          .filter(call -> ((WindowCall) call).window().partitionBy().equals(first.partitionBy())
              && ((WindowCall) call).window().orderBy().equals(first.orderBy()))
          .toList();
      calls.removeAll(alike);
      // A row's arguments may be read many times, for other rows.
      steps.compute(alike.stream()
          .flatMap(call -> ((WindowCall) call).call().operands().stream())
          .filter(argument -> !Expressions.isFixed(argument))
          .toList());
      List<OrderKey> order = steps.computeKeys(first.sortKeys());
      steps.plan = new WindowStep(
          Sort.over(steps.plan, order),
          Expressions.map(alike, call -> steps.remember("window", call, steps.current(call))));
    }
  }

  /** Returns the order. */
  private List<OrderKey> sortAndDistinct(List<BoundExpression> selected) {
    List<BoundExpression> distinctOn = select.distinctOn();
    List<Variable> keys = distinctOn == null ? List.of() : steps.compute(distinctOn);
    List<OrderKey> order = steps.computeKeys(select.orderBy());
    if (distinctOn == null) {
      steps.plan = Sort.over(steps.plan, order);
    } else if (keys.containsAll(variablesOf(order))
        && keys.containsAll(Expressions.variablesOf(Expressions.map(selected, steps::current)))) {
      steps.plan = Sort.over(new Distinct(steps.plan, keys, false), order);
    } else {
      List<OrderKey> whole = new ArrayList<>(order);
      keys.stream()
          .filter(key -> !variablesOf(order).contains(key))
          .forEach(key -> whole.add(OrderKey.ascending(key)));
      steps.plan = new Distinct(Sort.over(steps.plan, whole), keys, true);
    }
    return order;
  }

  private static List<Variable> variablesOf(List<OrderKey> order) {
    return Expressions.map(order, key -> (Variable) key.expression());
  }
}
