package dev.belfry.sql.live.step;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code min} or {@code max}. Of a stored input each group holds its best few values, and reads on
 * when those have all gone. Of any other it holds all.
 */
final class Extremes {

  private static final long HELD_VALUES = 16;

  /** Without an index each refill scans the input, as one reload does for all groups. */
  private static final int MAX_REFILLS_PER_PASS = 8;

  private final RowShape shape;
  private final RowOrder order;
  private final @Nullable Lookup bestValues;

  /** {@code stored} is the logical plan of the input, if that can be read again. */
  Extremes(
      AggregateCall call,
      boolean isMax,
      @Nullable Plan stored,
      List<BoundExpression> keys,
      SubPlans plans) {
    BoundExpression argument = call.call().operands().get(0);
    Output computed = plans.query.variables().output("value", argument);
    Variable value = argument instanceof Variable same ? same : computed.variable();
    List<OrderKey> best = List.of(new OrderKey(value, isMax, isMax));
    this.shape = new RowShape(List.of(value));
    this.order = RowOrder.of(best, List.of(value));
    if (stored == null || !Lookup.isExactFor(keys)) {
      this.bestValues = null;
      return;
    }
    List<Output> values = argument instanceof Variable ? List.of() : List.of(computed);
    UnaryOperator<Plan> firstOf = rows -> new Limit(
        new Sort(
            new Filter(Compute.over(rows, values), Lookup.test(Form.IS_NOT_NULL, value)), best),
        Constant.of(Types.INT8, HELD_VALUES),
        null,
        List.of());
    this.bestValues = new Lookup(
        plans,
        Plans.filtered(stored, Expressions.conjunctsOf(call.filter())),
        keys,
        true,
        firstOf,
        List.of(value));
  }

  Tally start() {
    Leaders leaders = new Leaders(shape, order, bestValues == null ? Long.MAX_VALUE : HELD_VALUES);
    return new Tally() {
      @Override
      public void add(Object value, long weight, Pass pass) {
        leaders.add(new Object[] {value}, weight, pass.memory);
      }

      @Override
      public @Nullable Object result(Key group, Pass pass) {
        if (leaders.lacks(1)) {
          if (++pass.refills > MAX_REFILLS_PER_PASS) {
            throw new ReloadNeeded();
          }
          leaders.refill(
              rows -> requireNonNull(bestValues).run(pass, List.of(group), rows), pass.memory);
        }
        return leaders.rows().isEmpty() ? null : leaders.rows().firstKey().values[0];
      }

      @Override
      public void release(Pass pass) {
        leaders.clear(pass.memory);
      }
    };
  }
}
