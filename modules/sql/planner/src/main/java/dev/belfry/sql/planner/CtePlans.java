package dev.belfry.sql.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Write;
import dev.belfry.sql.planner.bound.Cte;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.bound.Source.SetSource;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.planner.plan.With;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Spells out the names of WITH. One that is used once becomes a subquery, where that is the same.
 */
final class CtePlans {
  private final PlanBuilder plans;
  private final Map<Integer, Cte> known = new HashMap<>();

  /** Those that are held, each after the ones that it reads. */
  private final Map<Integer, With.Definition> held = new LinkedHashMap<>();

  CtePlans(PlanBuilder plans) {
    this.plans = plans;
  }

  Plan around(List<Cte> ctes, Supplier<Plan> body) {
    if (ctes.isEmpty()) {
      return body.get();
    }
    ctes.forEach(cte -> known.put(cte.id(), cte));
    Plan input = body.get();
    for (Cte cte : ctes) {
      if (cte.body() instanceof Write && !held.containsKey(cte.id())) {
        hold(cte, rowsOf(cte));
      }
    }
    Set<Integer> own = Set.copyOf(Lists.transform(ctes, Cte::id));
    List<With.Definition> definitions =
        held.values().stream().filter(one -> own.contains(one.id())).toList();
    return definitions.isEmpty() ? input : new With(definitions, input);
  }

  Plan read(CteSource use) {
    if (use.cteId() >= CteSource.OLD_TABLE) {
      return new CteScan(use.cteId(), use.alias(), false, use.columns());
    }
    Cte cte = requireNonNull(known.get(use.cteId()));
    if (use.isRecursive()) {
      return new CteScan(~cte.id(), cte.name(), true, use.columns());
    }
    if (!held.containsKey(cte.id())) {
      Branch rows = rowsOf(cte);
      if (cte.uses() == 1
          && !cte.isMaterialized()
          && !cte.isVarying()
          && !cte.isRecursive()
          && !Plans.isVolatile(rows.plan())) {
        return plans.as(use.columns(), rows);
      }
      hold(cte, rows);
    }
    return new CteScan(cte.id(), cte.name(), cte.isVarying(), use.columns());
  }

  private void hold(Cte cte, Branch rows) {
    held.put(cte.id(), new With.Definition(cte.id(), cte.name(), rows));
  }

  private Branch rowsOf(Cte cte) {
    if (cte.body() instanceof Write write) {
      Plan plan = plans.write(write);
      return new Branch(plan, plan.outputs());
    }
    Select select = (Select) cte.body();
    if (!cte.isRecursive()) {
      return plans.query(select);
    }
    SetSource union = (SetSource) requireNonNull(select.from());
    return new Branch(around(select.with(), () -> recursion(cte, union)), union.columns());
  }

  private Plan recursion(Cte cte, SetSource union) {
    List<Branch> branches = Expressions.map(union.operands(), plans::query);
    Branch step = branches.remove(branches.size() - 1);
    List<Variable> first = plans.variables.copies("", cte.columnNames(), union.columns());
    return new Recursion(
        ~cte.id(),
        branches.size() == 1 ? branches.get(0) : new Branch(new Append(branches, first), first),
        step,
        !union.all(),
        union.columns());
  }
}
