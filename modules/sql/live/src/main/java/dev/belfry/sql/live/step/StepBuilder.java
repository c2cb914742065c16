package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Results;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles a logical plan that has no {@link Obstacles}. */
record StepBuilder(SubPlans plans) {

  Step build(Plan plan) {
    Step step = step(plan);
    boolean loadsItself = step instanceof ScanStep || step instanceof ConstantStep;
    return Obstacles.isStored(plan) && !loadsItself
        ? new StoredStep(step, load(plan, step.layout()))
        : step;
  }

  private Executable load(Plan plan, List<Variable> layout) {
    return plan instanceof Results
        ? plans.compile(plans.query.planner().plan(plan))
        : plans.compile(plan, layout);
  }

  /** Beneath a stored step nothing is loaded, so nothing there needs a plan for that. */
  private Step input(Plan parent, Plan input) {
    return Obstacles.isStored(parent) ? step(input) : build(input);
  }

  private Step step(Plan plan) {
    if (Obstacles.isConstant(plan)) {
      return new ConstantStep(
          plan.outputs(), load(plan, plan.outputs()), new RowShape(plan.outputs()));
    } else if (plan instanceof TableScan scan) {
      return new ScanStep(scan, plans);
    } else if (plan instanceof Join join) {
      return join(join);
    } else if (plan instanceof Append append) {
      List<Step> branches = Expressions.map(
          append.branches(),
          one -> new MapStep(input(append, one.plan()), null, one.columns(), append.outputs()));
      return new AppendStep(branches, append.outputs(), new RowShape(append.outputs()));
    }
    return unary((Plan.Unary) plan);
  }

  private Step unary(Plan.Unary plan) {
    Step input = input(plan, plan.input());
    List<Variable> layout = input.layout();
    if (plan instanceof Results results) {
      return new MapStep(input, null, Output.expressionsOf(results.columns()), results.outputs());
    } else if (plan instanceof Filter filter) {
      return new MapStep(input, filter.condition(), layout, layout);
    } else if (plan instanceof Compute compute) {
      return new MapStep(
          input,
          null,
          Expressions.concat(layout, Output.expressionsOf(compute.values())),
          Expressions.concat(layout, Output.variablesOf(compute.values())));
    } else if (plan instanceof Sort sort) {
      return new SortStep(input, RowOrder.of(sort.keys(), layout), new RowShape(layout));
    } else if (plan instanceof Limit limit) {
      return new LimitStep(limit, input, orderOf(limit), Obstacles.isStored(limit.input()), plans);
    }
    Aggregation groups =
        plan instanceof Distinct distinct ? asGroups(distinct) : (Aggregation) plan;
    return Obstacles.isRunning(groups)
        ? new GroupStep(groups, input, storedOrNull(groups.input()), plans)
        : new RegroupStep(groups, input, plans);
  }

  private Step join(Join join) {
    List<Join.Key> keys = Expressions.conjunctsOf(join.condition()).stream()
        .flatMap(conjunct -> Equalities.between(conjunct, join.left(), join.right()).stream())
        .flatMap(sides -> Equalities.keyOf(sides, plans.query.catalog()).stream())
        .toList();
    return new JoinStep(
        join,
        side(join, join.left(), Expressions.map(keys, Join.Key::left)),
        side(join, join.right(), Expressions.map(keys, Join.Key::right)));
  }

  private JoinSide side(Join join, Plan rows, List<BoundExpression> keys) {
    return new JoinSide(input(join, rows), storedOrNull(rows), keys, plans);
  }

  private static @Nullable Plan storedOrNull(Plan plan) {
    return Obstacles.isStored(plan) ? plan : null;
  }

  private static Aggregation asGroups(Distinct distinct) {
    return new Aggregation(
        distinct.input(),
        distinct.keys().stream().distinct().map(key -> new Output(key, key)).toList(),
        List.of(),
        List.of());
  }

  /** The order in which a step's rows come, through the steps that keep it. */
  private static List<OrderKey> orderOf(Plan plan) {
    if (plan instanceof Sort sort) {
      return sort.keys();
    }
    return plan instanceof Limit || plan instanceof Filter || plan instanceof Compute
        ? orderOf(plan.inputs().get(0))
        : List.of();
  }
}
