package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Filter;

/** WHERE or HAVING, where no scan or join has taken it. */
public final class FilterOperator extends PipeOperator {
  private final Evaluator test;
  private final boolean isVolatile;

  public FilterOperator(Filter step, StepCompiler compiler) {
    super(step, compiler);
    test = compiler.expressions(step.outputs()).compile(step.condition());
    isVolatile = Expressions.isVolatile(step.condition());
  }

  @Override
  Demand needed(Demand demand) {
    return demand.roughly();
  }

  @Override
  RowStream pipe(RowStream rows, Frame frame) {
    return rows.keeping(test, isVolatile, frame);
  }
}
