package dev.belfry.sql.executor;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.CallProcedure;
import dev.belfry.sql.spi.RoutineSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** CALL. It holds nothing of its transaction, since the procedure may end that. */
public final class CallExecutable implements Executable {
  private final CallProcedure statement;
  private final Evaluator call;

  CallExecutable(CallProcedure statement) {
    this.statement = statement;
    this.call = ExpressionCompiler.WITHOUT_ROW.compile(statement.call());
  }

  /** For each column, the index of the statement's parameter that was passed for it. */
  public List<Integer> outputParameters() {
    List<RoutineSource.Parameter> declared =
        requireNonNull(statement.call().routine().stored()).parameters();
    List<Integer> indexes = new ArrayList<>();
    for (int i = 0; i < declared.size(); i++) {
      BoundExpression given = statement.call().operands().get(i);
      if (!declared.get(i).mode().isOutput()) {
        continue;
      }
      if (!((given instanceof BoundExpression.Cast cast ? cast.operand() : given)
          instanceof BoundExpression.Parameter parameter)) {
        throw SqlError.SYNTAX.because(
            "argument " + (i + 1) + " is for an output, so it must be a variable");
      }
      indexes.add(parameter.index());
    }
    return indexes;
  }

  @Override
  public List<Variable> columns() {
    return statement.columns();
  }

  @Override
  public boolean writes() {
    return false;
  }

  @Override
  public Outcome run(Frame frame) {
    return call.evaluate(frame) instanceof RowValue outputs
        ? Outcome.of(
            "CALL", ResultRows.of(Collections.singletonList(outputs.values().toArray())))
        : Outcome.of("CALL");
  }
}
