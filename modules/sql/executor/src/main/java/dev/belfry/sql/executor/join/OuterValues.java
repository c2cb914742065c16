package dev.belfry.sql.executor.join;

import com.google.common.collect.Lists;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Correlation;
import java.util.List;

/** Passes values of an outer query's row to an inner query. */
final class OuterValues {
  private final int[] slots;
  private final Evaluator[] arguments;

  OuterValues(List<Correlation> correlations, ExpressionCompiler outer) {
    slots = correlations.stream().mapToInt(one -> one.value().slot()).toArray();
    arguments = outer.compileAll(Lists.transform(correlations, Correlation::argument));
  }

  void pass(Frame outer, Frame inner) {
    for (int i = 0; i < slots.length; i++) {
      inner.setOuterValue(slots[i], arguments[i].evaluate(outer));
    }
  }
}
