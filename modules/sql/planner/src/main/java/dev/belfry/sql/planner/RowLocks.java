package dev.belfry.sql.planner;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.LockRows;
import dev.belfry.sql.planner.plan.LockRows.Recheck;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SubPlan;
import dev.belfry.sql.planner.plan.With;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Spells out the locks of one query or write, with what must be checked again after a wait. */
final class RowLocks {
  private final PlanBuilder plans;
  private final List<With.Definition> held = new ArrayList<>(0);

  RowLocks(PlanBuilder plans) {
    this.plans = plans;
  }

  /**
   * A subquery after IN is run for a join, and again for a recheck. One that locks rows must pick
   * them only once, so its rows are held for both.
   */
  Plan holdingSubqueries(Plan rows) {
    if (rows instanceof Filter filter) {
      return Plans.filtered(
          holdingSubqueries(filter.input()),
          Expressions.map(Expressions.conjunctsOf(filter.condition()), this::hold));
    }
    return rows instanceof Join || rows instanceof Compute
        ? rows.mapInputs(this::holdingSubqueries)
        : rows;
  }

  /** The whole plan, with those rows. */
  Plan around(Plan plan) {
    return held.isEmpty() ? plan : new With(held, plan);
  }

  Plan lock(Plan rows, List<Select.TableLock> locks) {
    return lock(
        rows,
        locks.stream()
            .flatMap(lock -> lock.tables().stream()
                .map(table -> new LockRows.Target(table, lock.strength(), lock.lockWait())))
            .toList(),
        LockRows.Purpose.QUERY);
  }

  Plan lock(Plan rows, List<LockRows.Target> targets, LockRows.Purpose purpose) {
    List<Recheck> all = new ArrayList<>();
    collect(rows, List.of(), all);
    Set<Variable> changing = new HashSet<>();
    targets.forEach(target -> changing.addAll(target.table().columns()));
    List<Recheck> needed = new ArrayList<>();
    for (Recheck step : all) {
      if (!Collections.disjoint(
          changing, Expressions.variablesOf(Expressions.visitedBy(step::map)))) {
        needed.add(step);
        changing.addAll(
            step instanceof LockRows.Recompute again
                ? List.of(again.variable())
                : ((LockRows.Retest) step).optional());
      }
    }
    return new LockRows(rows, targets, needed, purpose);
  }

  private BoundExpression hold(BoundExpression conjunct) {
    if (!(conjunct instanceof Subquery subquery
        && subquery.kind() == Subquery.Kind.ANY
        && subquery.body() instanceof SubPlan body
        && body.isVolatile()
        && !body.isVarying()
        && !subquery.isCorrelated())) {
      return conjunct;
    }
    int id = plans.variables.cteId();
    List<Variable> columns = body.columns().stream().distinct().toList();
    held.add(new With.Definition(id, "subquery", new Branch(body.plan(), columns)));
    return subquery.withBody(
        new SubPlan(new CteScan(id, "subquery", false, columns), body.columns()));
  }

  /** Lists what the steps did to a row, in their order. Other tables' rows stay as they were. */
  private static void collect(Plan step, List<Variable> optional, List<Recheck> found) {
    if (step instanceof Filter filter) {
      collect(filter.input(), optional, found);
      retest(filter.condition(), optional, found);
    } else if (step instanceof Compute compute) {
      collect(compute.input(), optional, found);
      if (optional.isEmpty()) {
        compute
            .values()
            .forEach(one -> found.add(new LockRows.Recompute(one.variable(), one.expression())));
      }
    } else if (step instanceof Sort sort) {
      collect(sort.input(), optional, found);
    } else if (step instanceof Join join && join.kind() != JoinKind.FULL) {
      collect(join.left(), optional, found);
      boolean isOuter = join.kind() == JoinKind.LEFT;
      List<Variable> right = isOuter ? join.right().outputs() : optional;
      if (!isOuter || !join.lateral().isEmpty()) {
        List<Recheck> inside = new ArrayList<>();
        collect(join.right(), right, inside);
        inside.forEach(
            one -> found.add(one.map(value -> Correlation.resolve(value, join.lateral()))));
      }
      retest(join.condition(), right, found);
    }
  }

  private static void retest(
      @Nullable BoundExpression condition, List<Variable> optional, List<Recheck> found) {
    Expressions.conjunctsOf(condition)
        .forEach(one -> found.add(new LockRows.Retest(one, optional)));
  }
}
