package dev.belfry.sql.planner.rewrite;

import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Implication;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.PlanningContext;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Restates a scan's filter in the hidden columns that indexes have: one takes the place of the
 * expression that it holds, and that of a partial index is tested if the filter implies it.
 */
record UseHiddenColumns(PlanningContext context) implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof TableScan scan)
        || scan.filter() == null
        || scan.table().computed().isEmpty()) {
      return Optional.empty();
    }
    List<BoundExpression> before = Expressions.conjunctsOf(scan.filter());
    List<BoundExpression> conjuncts = new ArrayList<>(before);
    Implication known = new Implication(
        scan.conjuncts(), constant -> Boolean.TRUE.equals(context.evaluate(constant)));
    Map<Variable, BoundExpression> values = new HashMap<>();
    scan.table()
        .computed()
        .forEach(hidden ->
            values.put(hidden.variable(), new FoldConstants(context).fold(hidden.expression())));
    for (Index index : scan.table().indexes()) {
      Variable flag = index.condition().map(scan.table()::variableOf).orElse(null);
      if (flag != null && !known.given().contains(flag) && !conjuncts.contains(flag)) {
        if (!values.containsKey(flag) || !known.proves(values.get(flag))) {
          continue; // its keys are NULL in the rows that it does not hold
        }
        conjuncts.add(flag);
      }
      for (SortKey key : index.keys()) {
        Variable column = scan.table().variableOf(key.column());
        BoundExpression value = values.get(column);
        if (value != null && Expressions.readsRow(value)) {
          conjuncts.replaceAll(conjunct ->
              Expressions.replace(conjunct, part -> part.equals(value) ? column : null));
        }
      }
    }
    Set<Variable> outputs = new LinkedHashSet<>(scan.outputs());
    outputs.addAll(Expressions.variablesOf(conjuncts));
    return conjuncts.equals(before)
        ? Optional.empty()
        : Optional.of(new TableScan(
            scan.table(), scan.conditions(), Expressions.allOf(conjuncts), List.copyOf(outputs)));
  }
}
