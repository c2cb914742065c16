package dev.belfry.sql.planner.rewrite;

import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.LockRows;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.planner.plan.WindowStep;
import dev.belfry.sql.planner.plan.With;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Tests each condition as early as can be, which may make an inner join of an outer one. */
final class PushDownFilters {
  Plan in(Plan plan) {
    return push(plan, List.of());
  }

  /** The rows of a step that pass some conditions, none of which is volatile. */
  private Plan push(Plan step, List<BoundExpression> conjuncts) {
    for (BoundExpression conjunct : conjuncts) {
      if (conjunct instanceof Constant constant && !Boolean.TRUE.equals(constant.value())) {
        return Values.none(step.outputs());
      }
    }
    if (step instanceof Filter filter) {
      List<BoundExpression> moving = new ArrayList<>();
      List<BoundExpression> staying = new ArrayList<>();
      for (BoundExpression conjunct : Expressions.conjunctsOf(filter.condition())) {
        if (!conjunct.equals(Constant.of(BOOL, true))) {
          (Expressions.isVolatile(conjunct) ? staying : moving).add(conjunct);
        }
      }
      return Plans.filtered(push(filter.input(), Expressions.concat(moving, conjuncts)), staying);
    } else if (step instanceof Join join) {
      return join(join, conjuncts);
    } else if (conjuncts.isEmpty()) {
      return step.mapInputs(this::in);
    } else if (step instanceof Append append) {
      return append(append, conjuncts);
    } else if (step instanceof With with) {
      return in(new With(with.definitions(), Plans.filtered(with.input(), conjuncts)));
    }
    List<BoundExpression> below = new ArrayList<>();
    List<BoundExpression> above = new ArrayList<>();
    for (BoundExpression conjunct : conjuncts) {
      below(step, conjunct).ifPresentOrElse(below::add, () -> above.add(conjunct));
    }
    Plan pushed = step.mapInputs(input -> push(input, below));
    if (pushed instanceof LockRows lock) {
      List<LockRows.Recheck> rechecks = new ArrayList<>(lock.rechecks());
      below.forEach(one -> rechecks.add(new LockRows.Retest(one, List.of())));
      pushed = new LockRows(lock.input(), lock.targets(), rechecks, lock.purpose());
    }
    return Plans.filtered(pushed, above);
  }

  /** The condition on a step's input that has the same effect, if there is one. */
  private static Optional<BoundExpression> below(Plan step, BoundExpression conjunct) {
    Set<Variable> read = Expressions.variablesOf(conjunct);
    if (step instanceof Compute compute) {
      return inlined(conjunct, compute.values());
    } else if (step instanceof Aggregation groups) {
      return !groups.keys().isEmpty()
              && groups.emptySets().isEmpty()
              && Output.variablesOf(groups.keys()).containsAll(read)
              && !Conditions.runsSubqueryPerRow(conjunct)
          ? inlined(conjunct, groups.keys())
          : Optional.empty();
    }
    boolean passes = step instanceof Sort
        || step instanceof LockRows
        || (step instanceof Distinct distinct && distinct.keys().containsAll(read))
        || (step instanceof WindowStep window && window.window().partitionBy().containsAll(read))
        || (step instanceof ExpandSets sets && sets.input().outputs().containsAll(read));
    return passes ? Optional.of(conjunct) : Optional.empty();
  }

  private static Optional<BoundExpression> inlined(BoundExpression conjunct, List<Output> values) {
    BoundExpression inlined = Expressions.inline(conjunct, values);
    return inlined.equals(conjunct) || Conditions.isCheap(inlined)
        ? Optional.of(inlined)
        : Optional.empty();
  }

  private Plan append(Append append, List<BoundExpression> conjuncts) {
    List<BoundExpression> cheap = conjuncts.stream().filter(Conditions::isCheap).toList();
    List<Branch> branches = Expressions.map(append.branches(), branch -> {
      List<Output> columns = IntStream.range(0, append.outputs().size())
          .mapToObj(i -> new Output(append.outputs().get(i), branch.columns().get(i)))
          .toList();
      return new Branch(
          push(branch.plan(), Expressions.map(cheap, one -> Expressions.inline(one, columns))),
          branch.columns());
    });
    return Plans.filtered(
        new Append(branches, append.outputs()),
        conjuncts.stream().filter(one -> !cheap.contains(one)).toList());
  }

  private Plan join(Join written, List<BoundExpression> conjuncts) {
    Join join = strengthened(written, conjuncts);
    List<BoundExpression> where = new ArrayList<>(conjuncts);
    List<BoundExpression> on = new ArrayList<>(Expressions.conjunctsOf(join.condition()));
    if (join.kind() == JoinKind.FULL) {
      return Plans.filtered(join.mapInputs(this::in), where);
    }
    Plan left = gather(join.left(), where);
    boolean isInner = join.kind() == JoinKind.INNER;
    Plan right = isInner && join.lateral().isEmpty() ? gather(join.right(), where) : join.right();
    Set<Variable> leftOnes = Set.copyOf(left.outputs());
    Set<Variable> rightOnes = Set.copyOf(right.outputs());

    List<BoundExpression> forLeft = new ArrayList<>();
    List<BoundExpression> forRight = new ArrayList<>();
    List<BoundExpression> forJoin = new ArrayList<>();
    List<BoundExpression> above = new ArrayList<>();
    if (isInner) {
      where.addAll(0, on);
      on.clear();
    }
    where.addAll(Conditions.impliedValues(where));
    for (BoundExpression conjunct : where) {
      Set<Variable> read = Expressions.variablesOf(conjunct);
      if (Conditions.runsSubqueryPerRow(conjunct) || Expressions.isVolatile(conjunct)) {
        above.add(conjunct); // the join likely leaves fewer rows
      } else if (leftOnes.containsAll(read)) {
        forLeft.add(conjunct);
      } else if (!isInner) {
        above.add(conjunct);
      } else if (rightOnes.containsAll(read)) {
        forRight.add(conjunct);
      } else {
        forJoin.add(conjunct);
        Conditions.impliedFor(conjunct, leftOnes).ifPresent(forLeft::add);
        Conditions.impliedFor(conjunct, rightOnes).ifPresent(forRight::add);
      }
    }
    Conditions.impliedValues(Expressions.concat(forLeft, on)).stream()
        .filter(one -> rightOnes.containsAll(Expressions.variablesOf(one)))
        .forEach(forRight::add);
    for (BoundExpression conjunct : on) {
      boolean isRights = rightOnes.containsAll(Expressions.variablesOf(conjunct))
          && !Expressions.isVolatile(conjunct);
      (isRights ? forRight : forJoin).add(conjunct);
    }
    return Plans.filtered(
        join.on(push(left, forLeft), push(right, forRight), Expressions.allOf(forJoin)), above);
  }

  /** An outer join need not make the rows that a condition above it drops. */
  private static Join strengthened(Join join, List<BoundExpression> conjuncts) {
    if (join.kind() != JoinKind.LEFT && join.kind() != JoinKind.FULL) {
      return join;
    }
    boolean keepsLeft = !rejects(conjuncts, join.right());
    boolean keepsRight = join.kind() == JoinKind.FULL && !rejects(conjuncts, join.left());
    JoinKind kind = keepsLeft
        ? (keepsRight ? JoinKind.FULL : JoinKind.LEFT)
        : (keepsRight ? JoinKind.RIGHT : JoinKind.INNER);
    return Join.of(kind, join.left(), join.right(), join.condition(), join.lateral());
  }

  private static boolean rejects(List<BoundExpression> conjuncts, Plan side) {
    Set<Variable> nulls = Set.copyOf(side.outputs());
    return conjuncts.stream().anyMatch(one -> Conditions.rejectsNulls(one, nulls));
  }

  /** Takes out the conditions between joins, so that all are known when values are implied. */
  private static Plan gather(Plan step, List<BoundExpression> found) {
    if (step instanceof Filter filter
        && filter.input() instanceof Join
        && !Expressions.isVolatile(filter.condition())) {
      found.addAll(0, Expressions.conjunctsOf(filter.condition()));
      return gather(filter.input(), found);
    }
    return step instanceof Join join && join.kind() != JoinKind.FULL
        ? join.on(gather(join.left(), found), join.right(), join.condition())
        : step;
  }
}
