package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Leaves each scan only the columns that some step reads. Unlike a rule, it needs the whole plan.
 */
final class PruneColumns {
  private PruneColumns() {}

  static Plan from(Plan plan) {
    List<BoundExpression> evaluated = new ArrayList<>();
    collect(plan, evaluated);
    return keeping(Expressions.variablesOf(evaluated), plan);
  }

  private static void collect(Plan step, List<BoundExpression> evaluated) {
    evaluated.addAll(step.expressions());
    step.inputs().forEach(input -> collect(input, evaluated));
  }

  private static Plan keeping(Set<Variable> read, Plan step) {
    if (step instanceof TableScan scan) {
      return new TableScan(
          scan.table(),
          scan.conditions(),
          scan.filter(),
          scan.outputs().stream().filter(read::contains).toList());
    }
    return step.mapInputs(input -> keeping(read, input));
  }
}
