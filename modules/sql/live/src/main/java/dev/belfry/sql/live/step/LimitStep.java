package dev.belfry.sql.live.step;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * LIMIT and OFFSET, under an order or none. Of a stored input it holds the rows up to the limit and
 * some to spare, and reads on when those are used up. Of any other it holds all.
 */
final class LimitStep implements Step {

  private static final int MIN_SPARE_ROWS = 16;

  private final Step input;
  private final RowShape shape;
  private final RowOrder order;
  private final Evaluator limit;
  private final Evaluator offset;

  /** Takes the number of rows. Null unless the input is stored. */
  private final @Nullable Executable firstRows;

  private final class State {
    final long skipped;
    final long end;
    final long capacity;
    final Leaders leaders;
    Map<Tuple, Long> window = Map.of();

    State(Pass pass) {
      skipped = count(offset, pass, 0, SqlError.BAD_OFFSET);
      end = LongMath.saturatedAdd(skipped, count(limit, pass, Long.MAX_VALUE, SqlError.BAD_LIMIT));
      capacity = firstRows == null
          ? Long.MAX_VALUE
          : LongMath.saturatedAdd(end, Math.max(MIN_SPARE_ROWS, end / 2));
      leaders = new Leaders(shape, order, capacity);
    }
  }

  LimitStep(Limit step, Step input, List<OrderKey> keys, boolean isStored, SubPlans plans) {
    this.input = input;
    this.shape = new RowShape(input.layout());
    this.order = RowOrder.of(keys, input.layout());
    this.limit = compile(step.limit());
    this.offset = compile(step.offset());
    this.firstRows = isStored
        ? plans.compile(
            new Limit(step.input(), plans.parameter(0, Types.INT8), null, List.of()),
            input.layout())
        : null;
  }

  @Override
  public List<Variable> layout() {
    return input.layout();
  }

  @Override
  public void load(Pass pass, Consumer<@Nullable Object[]> rows) {
    State state = stateOf(pass);
    if (firstRows == null) {
      input.load(pass, row -> state.leaders.add(row, 1, pass.memory));
    } else {
      refill(state, pass);
    }
    moveWindow(state, pass);
    state.window.forEach((row, count) -> {
      for (long i = 0; i < count; i++) {
        rows.accept(row.values);
      }
    });
  }

  @Override
  public Delta change(Pass pass) {
    State state = stateOf(pass);
    boolean[] hasMoved = {false};
    input
        .change(pass)
        .forEach(
            (row, weight) -> hasMoved[0] |= state.leaders.add(row.values, weight, pass.memory));
    Delta delta = new Delta(shape, pass);
    if (hasMoved[0]) {
      if (state.leaders.lacks(state.end)) {
        refill(state, pass);
      }
      Map<Tuple, Long> before = state.window;
      moveWindow(state, pass);
      for (Tuple row : Sets.union(before.keySet(), state.window.keySet())) {
        long weight = state.window.getOrDefault(row, 0L) - before.getOrDefault(row, 0L);
        if (weight != 0) {
          delta.add(row, weight);
        }
      }
    }
    return delta;
  }

  @Override
  public Outline outline() {
    return Outline.of(
        "Limit", List.of(input), firstRows == null ? "Holds: all rows" : "Holds: the first rows");
  }

  private State stateOf(Pass pass) {
    return pass.memory.stateOf(this, () -> new State(pass));
  }

  private void refill(State state, Pass pass) {
    state.leaders.refill(
        rows -> pass.run(requireNonNull(firstRows), new Object[] {state.capacity}, rows),
        pass.memory);
  }

  private static void moveWindow(State state, Pass pass) {
    Map<Tuple, Long> window = new LinkedHashMap<>();
    long start = 0;
    for (Map.Entry<Tuple, Long> row : state.leaders.rows().entrySet()) {
      if (start >= state.end) {
        break;
      }
      long inside = Math.min(start + row.getValue(), state.end) - Math.max(start, state.skipped);
      if (inside > 0) {
        window.put(row.getKey(), inside);
      }
      start += row.getValue();
    }
    pass.memory.change((long) (window.size() - state.window.size()) * Tuple.ENTRY_BYTES);
    state.window = window;
  }

  private static Evaluator compile(@Nullable BoundExpression count) {
    return count == null ? frame -> null : ExpressionCompiler.WITHOUT_ROW.compile(count);
  }

  private static long count(Evaluator expression, Pass pass, long ifNull, SqlError ifNegative) {
    long count = expression.evaluate(pass.at(Frame.NO_ROW)) instanceof Long given ? given : ifNull;
    if (count < 0) {
      throw ifNegative.because("LIMIT and OFFSET cannot be negative");
    }
    return count;
  }
}
