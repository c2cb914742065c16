package dev.belfry.sql.executor.group;

import dev.belfry.sql.catalog.Conversion;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is computed for a whole batch, a call at a time. That spares each row the
 * indirect calls of an {@link Evaluator}. Only arithmetic and the like is, whose values are small.
 */
interface BatchExpression {
  /**
   * A new array with each row's value. What those take stays reserved until the frame moves to a
   * row.
   */
  @Nullable
  Object[] evaluate(Batch batch, Frame frame);

  /** Empty if a part of it must be computed row by row. */
  static Optional<BatchExpression> of(BoundExpression expression, ExpressionCompiler compiler) {
    if (expression instanceof Variable) {
      int position = compiler.positionOf(expression);
      return Optional.of((batch, frame) -> batch.column(position));
    } else if (expression instanceof BoundExpression.Constant
        || expression instanceof BoundExpression.Parameter) {
      Evaluator fixed = compiler.compile(expression);
      return Optional.of((batch, frame) -> {
        @Nullable Object[] values = new Object[batch.size()];
        Arrays.fill(values, fixed.evaluate(frame));
        return values;
      });
    } else if (expression instanceof Call call) {
      return ofCall(call.routine(), call, compiler);
    } else if (expression instanceof Cast cast
        && cast.modifier() == SqlType.NO_MODIFIER
        && cast.conversion() instanceof Conversion.ByRoutine by) {
      return ofCall(by.routine(), cast, compiler);
    }
    return Optional.empty();
  }

  private static Optional<BatchExpression> ofCall(
      Routine routine, BoundExpression call, ExpressionCompiler compiler) {
    if (!(routine.body() instanceof Routine.Scalar scalar)
        || !scalar.method().suitsBatches()
        || routine.traits().acceptsNull()
        || routine.traits().volatility() != Volatility.IMMUTABLE
        || call.operands().isEmpty()
        || (call.type().size() <= 0 && call.type() != Types.NUMERIC)) {
      return Optional.empty();
    }
    List<BatchExpression> arguments = call.operands().stream()
        .flatMap(operand -> of(operand, compiler).stream())
        .toList();
    if (arguments.size() < call.operands().size()) {
      return Optional.empty();
    }
    return Optional.of((batch, frame) -> {
      @Nullable Object[] values = arguments.get(0).evaluate(batch, frame);
      @Nullable
      Object[] seconds = arguments.size() > 1 ? arguments.get(1).evaluate(batch, frame) : values;
      scalar.method().callEach(frame, values, seconds, values, values.length);
      return values;
    });
  }
}
