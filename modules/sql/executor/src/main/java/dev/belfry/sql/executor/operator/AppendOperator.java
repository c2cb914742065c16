package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Append;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** UNION ALL. Each branch gives back what it holds before the next starts. */
public final class AppendOperator implements Operator {
  private final List<Operator> branches;
  private final Append.@Nullable Pick pick;
  private final @Nullable Evaluator key;

  public AppendOperator(Append step, StepCompiler compiler) {
    branches = Expressions.map(step.branches(), compiler::compile);
    pick = step.pick();
    key = pick == null ? null : compiler.expressions(List.of()).compile(pick.key());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Object value = key == null ? null : key.evaluate(frame);
    Iterator<Operator> rest = pick == null || value == null
        ? branches.iterator()
        : Expressions.map(pick.positions().apply(value), branches::get).iterator();
    Rounds rounds = new Rounds(frame);
    return RowStream.inTurn(() -> rest.hasNext() ? rest.next().open(rounds.next(), demand) : null);
  }
}
