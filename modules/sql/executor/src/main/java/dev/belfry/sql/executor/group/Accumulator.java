package dev.belfry.sql.executor.group;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.Types;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls one aggregate of a query, whose state each group or frame has its own of. */
final class Accumulator {
  /** A state's object, with what it counts or adds up. */
  static final int STATE_BYTES = 96;

  final Routine.Aggregating body;

  private final Evaluator[] arguments;
  private final @Nullable Evaluator filter;
  private final boolean skipsNull;

  /** Its one argument, or for none any value; null unless it can take whole batches. */
  private final @Nullable BatchExpression batchArgument;

  Accumulator(AggregateCall call, ExpressionCompiler expressions) {
    List<BoundExpression> operands = call.call().operands();
    body = call.body();

    arguments = expressions.compileAll(operands.subList(body.directArguments(), operands.size()));
    filter = call.filter() == null ? null : expressions.compile(call.filter());
    skipsNull = !call.call().routine().traits().acceptsNull();
    BoundExpression argument = arguments.length == 0
        ? BoundExpression.Constant.of(Types.BOOL, true)
        : Expressions.last(operands);
    batchArgument = skipsNull && filter == null && body.add().suitsBatches()
        ? BatchExpression.of(argument, expressions).orElse(null)
        : null;
  }

  boolean takesBatches() {
    return batchArgument != null;
  }

  /** Adds each row to the state at its number, unless that is null. It overwrites the array. */
  void addAll(@Nullable Object[] states, Batch batch, Frame frame) {
    frame.leaveRow();
    body.add()
        .callEach(
            frame,
            states,
            requireNonNull(batchArgument).evaluate(batch, frame),
            states,
            batch.size());
  }

  Object start(Frame frame) {
    Object state = body.start().call(frame, null, null);
    if (state == null) {
      throw body.start().failure(new NullPointerException("an aggregate's state is null"));
    }
    return state;
  }

  /** Adds the row at hand. Returns what the routine has reserved, which stays with the state. */
  long add(Object state, Frame frame) {
    if (arguments.length > 1) {
      @Nullable Object[] values = argumentsOf(frame);
      return values == null ? 0 : add(state, values, frame);
    }
    if (filter != null && !filter.isTrue(frame)) {
      return 0;
    }
    Object value = arguments.length == 0 ? state : arguments[0].evaluate(frame);
    if (value == null && skipsNull) {
      return 0;
    }
    long before = frame.computedBytes();
    body.add().call(frame, state, value);
    return frame.computedBytes() - before;
  }

  /** The same for arguments that are known. */
  long add(Object state, @Nullable Object[] values, Frame frame) {
    long before = frame.computedBytes();
    body.add().call(frame, ObjectArrays.concat(state, values));
    return frame.computedBytes() - before;
  }

  /** Those of the row at hand; null if the row is left out. */
  @Nullable
  Object @Nullable [] argumentsOf(Frame frame) {
    if (filter != null && !filter.isTrue(frame)) {
      return null;
    }
    @Nullable Object[] values = Evaluator.evaluateAll(arguments, frame);
    return skipsNull && Arrays.asList(values).contains(null) ? null : values;
  }

  void merge(Object state, Object other, Frame frame) {
    requireNonNull(body.merge()).call(frame, state, other);
  }

  @Nullable
  Object result(Object state, Frame frame) {
    return body.result().call(frame, state, null);
  }

  /** That of an ordered set, which is NULL if a direct argument is. */
  @Nullable
  Object result(Object state, @Nullable Object[] direct, Frame frame) {
    return Arrays.asList(direct).contains(null)
        ? null
        : body.result().call(frame, ObjectArrays.concat(state, direct));
  }
}
