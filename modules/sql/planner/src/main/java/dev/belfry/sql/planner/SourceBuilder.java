package dev.belfry.sql.planner;

import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.bound.Source.FunctionSource;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.LateralSource;
import dev.belfry.sql.planner.bound.Source.QuerySource;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.planner.bound.Source.SystemSource;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.Source.ValuesSource;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.SetCount;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.syntax.JoinKind;
import dev.belfry.sql.syntax.SetOperator;
import java.util.ArrayList;
import java.util.List;

/** Spells out one FROM clause. */
final class SourceBuilder {
  private final PlanBuilder plans;

  /** What lateral sources read, until the join is reached whose left side has it. */
  private final List<Correlation> pending = new ArrayList<>(0);

  SourceBuilder(PlanBuilder plans) {
    this.plans = plans;
  }

  Plan build(Source source) {
    if (source instanceof TableSource table) {
      return plans.scan(table);
    } else if (source instanceof SystemSource system) {
      return SystemScan.of(system);
    } else if (source instanceof JoinSource join) {
      return join(join);
    } else if (source instanceof QuerySource derived) {
      return plans.as(derived.columns(), plans.query(derived.query()));
    } else if (source instanceof FunctionSource functions) {
      return new ExpandSets(Values.ONE_ROW, functions).mapExpressions(plans::resolve);
    } else if (source instanceof ValuesSource values) {
      return new Values(values.columns(), values.rows()).mapExpressions(plans::resolve);
    } else if (source instanceof CteSource cte) {
      return plans.ctes.read(cte);
    } else if (source instanceof LateralSource lateral) {
      pending.addAll(Correlation.mapAll(lateral.correlations(), plans::resolve));
      return build(lateral.source());
    }
    return set((SetSource) source);
  }

  private Plan join(JoinSource join) {
    Plan left = build(join.left());
    Plan right = build(join.right());
    List<Correlation> lateral = pending.stream()
        .filter(one -> left.outputs().containsAll(Expressions.variablesOf(one.argument())))
        .toList();
    pending.removeAll(lateral);
    BoundExpression condition = Expressions.mapIfPresent(join.condition(), plans::resolve);
    return join.kind() == JoinKind.INNER
        ? Plans.filtered(
            Join.of(JoinKind.INNER, left, right, null, lateral), Expressions.conjunctsOf(condition))
        : Join.of(join.kind(), left, right, condition, lateral);
  }

  private Plan set(SetSource set) {
    List<Branch> branches = Expressions.map(set.operands(), plans::query);
    List<Variable> columns = set.columns();
    if (set.operator() == SetOperator.UNION) {
      Plan all = new Append(branches, columns);
      return set.all() ? all : new Distinct(all, columns, false);
    }
    Variable isRight = plans.variables.column("", "side", BOOL);
    Plan both = new Append(
        List.of(marked(branches.get(0), false), marked(branches.get(1), true)),
        Expressions.concat(columns, List.of(isRight)));
    return new SetCount(
        Sort.over(both, Expressions.map(columns, OrderKey::ascending)),
        set.operator(),
        set.all(),
        columns,
        isRight);
  }

  private Branch marked(Branch branch, boolean isRight) {
    Output side = plans.variables.output("side", Constant.of(BOOL, isRight));
    return new Branch(
        new Compute(branch.plan(), List.of(side)),
        Expressions.concat(branch.columns(), List.of(side.variable())));
  }
}
