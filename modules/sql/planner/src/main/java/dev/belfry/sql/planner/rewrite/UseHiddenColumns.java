package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Implication;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Restates a scan's filter in the hidden columns that indexes have: one takes the place of the
 * expression that it holds, and that of a partial index is tested if the filter implies it.
 */
record UseHiddenColumns(PlanningContext context) implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof TableScan scan) || scan.filter() == null || scan.table().computed().isEmpty()) {
      return Optional.empty();
    }
    List<BoundExpression> before = Expressions.conjunctsOf(scan.filter());
    List<BoundExpression> conjuncts = new ArrayList<>(before);
    Implication known = new Implication(scan.conjuncts(), constant -> Boolean.TRUE.equals(context.evaluate(constant)));
    for (Output hidden : scan.table().computed()) {
      Variable column = hidden.variable();
      BoundExpression value = new FoldConstants(context).fold(hidden.expression());
      if (!scan.table().isCondition(column)) {
        if (Expressions.readsRow(value)) {
          conjuncts.replaceAll(conjunct -> Expressions.replace(conjunct, part -> part.equals(value) ? column : null));
        }
      } else if (!known.given().contains(column) && known.proves(value)) {
        conjuncts.add(column);
      }
    }
    Set<Variable> outputs = new LinkedHashSet<>(scan.outputs());
    outputs.addAll(Expressions.variablesOf(conjuncts));
    return conjuncts.equals(before)
        ? Optional.empty()
        : Optional.of(new TableScan(scan.table(), scan.conditions(), Expressions.allOf(conjuncts), List.copyOf(outputs)));
  }
}
