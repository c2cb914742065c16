package dev.belfry.sql.executor.operator;

import com.google.common.collect.ObjectArrays;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.AggregateCall;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One aggregate of a query, whose state each group has its own of. */
final class Accumulator {
  /** A state's object, with what it counts or adds up. */
  static final int STATE_BYTES = 96;

  /** The state of an aggregate with DISTINCT. */
  private record Deduplicating(Object state, Set<@Nullable Object[]> seen) {}

  private final Routine.Aggregating body;
  private final SqlType element;
  private final Evaluator[] arguments;
  private final List<SqlType> types;
  private final boolean skipsNull;
  private final @Nullable RowOrder distinctOrder;

  Accumulator(AggregateCall call, ExpressionCompiler expressions) {
    body = call.body();
    element = call.call().element();
    arguments = expressions.compileAll(call.operands());
    types = Expressions.typesOf(call.operands());
    skipsNull = !call.call().routine().traits().acceptsNull();
    distinctOrder = call.distinct() ? RowOrder.grouping(call.operands()) : null;
  }

  Object start(Frame frame) {
    Object state = body.start().call(frame, element, null, null);
    if (state == null) {
      throw body.start().failure(new NullPointerException("an aggregate's state is null"));
    }
    return distinctOrder == null ? state : new Deduplicating(state, new TreeSet<>(distinctOrder));
  }

  /** Adds the row at hand. What the routine reserves meanwhile stays with the group. */
  void add(Object state, Frame frame, WorkMemory memory) {
    long before;
    if (distinctOrder == null && arguments.length <= 1) {
      Object value = arguments.length == 0 ? state : arguments[0].evaluate(frame);
      if (value == null && skipsNull) {
        return;
      }
      before = frame.computedBytes();
      body.add().call(frame, element, state, value);
    } else {
      @Nullable Object[] values = Evaluator.evaluateAll(arguments, frame);
      if ((skipsNull && Arrays.asList(values).contains(null)) || isRepeat(state, values, memory)) {
        return;
      }
      before = frame.computedBytes();
      body.add().call(frame, element, ObjectArrays.concat(own(state), values));
    }
    memory.take(frame.computedBytes() - before);
  }

  @Nullable
  Object result(Object state, Frame frame) {
    return body.result().call(frame, element, own(state), null);
  }

  private boolean isRepeat(Object state, @Nullable Object[] values, WorkMemory memory) {
    if (!(state instanceof Deduplicating distinct)) {
      return false;
    }
    boolean fresh = distinct.seen().add(values);
    memory.take(fresh ? WorkMemory.sizeOf(values, types) : 0);
    return !fresh;
  }

  private static Object own(Object state) {
    return state instanceof Deduplicating distinct ? distinct.state() : state;
  }
}
