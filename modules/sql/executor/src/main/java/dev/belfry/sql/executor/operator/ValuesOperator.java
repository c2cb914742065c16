package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Values;
import java.util.Iterator;
import java.util.List;

/** Rows that are written out, each computed when it is read. */
public final class ValuesOperator implements Operator {
  private final List<Evaluator[]> rows;

  private ValuesOperator(Values step, StepCompiler compiler) {
    rows = Expressions.map(step.rows(), compiler.expressions(List.of())::compileAll);
  }

  public static Operator of(Values step, StepCompiler compiler) {
    if (step.outputs().isEmpty() && step.rows().size() == 1) {
      return (SingleRowOperator) frame -> Frame.NO_ROW;
    }
    return new ValuesOperator(step, compiler);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Iterator<Evaluator[]> rest = rows.iterator();
    return wanted -> {
      frame.leaveRow();
      return rest.hasNext() ? new Batch(Evaluator.evaluateAll(rest.next(), frame)) : null;
    };
  }
}
