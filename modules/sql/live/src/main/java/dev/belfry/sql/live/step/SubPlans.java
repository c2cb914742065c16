package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.live.BoundQuery;
import dev.belfry.sql.planner.bound.BoundExpression.Parameter;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Results;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/** Has the planner make executables of parts of one query's logical plan. */
final class SubPlans {

  final BoundQuery query;
  private int count;

  SubPlans(BoundQuery query) {
    this.query = query;
  }

  /** A parameter beyond the query's own, by its place among those. */
  Parameter parameter(int place, SqlType type) {
    return new Parameter(query.parameters().size() + place, type);
  }

  /** The physical plan that gives these variables of a logical one's rows. */
  Plan choose(Plan rows, List<Variable> layout) {
    return query
        .planner()
        .plan(new Results(
            rows, Expressions.map(layout, one -> query.variables().output(one.name(), one))));
  }

  Executable compile(Plan physical) {
    count++;
    return Executable.of(physical, query.catalog());
  }

  Executable compile(Plan rows, List<Variable> layout) {
    return compile(choose(rows, layout));
  }

  /** How many it has compiled. */
  int count() {
    return count;
  }
}
