package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Append;
import java.util.Iterator;
import java.util.List;

/** UNION ALL. Each branch gives back what it holds before the next starts. */
public final class AppendOperator implements Operator {
  private final List<Operator> branches;

  public AppendOperator(Append step, StepCompiler compiler) {
    branches = Expressions.map(step.branches(), compiler::compile);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Iterator<Operator> rest = branches.iterator();
    Rounds rounds = new Rounds(frame);
    return RowStream.inTurn(() -> rest.hasNext() ? rest.next().open(rounds.next(), demand) : null);
  }
}
