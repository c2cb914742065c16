package dev.belfry.sql.planner.bound;

import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over the rows of a group that pass a filter, in an order.
 *
 * @param hypothetical for an aggregate that ranks a further row, its value of each key of the order
 */
public record AggregateCall(
    Call call,
    boolean distinct,
    List<OrderKey> order,
    List<BoundExpression> hypothetical,
    @Nullable BoundExpression filter)
    implements BoundExpression {
  public static AggregateCall plain(Call call, @Nullable BoundExpression filter) {
    return new AggregateCall(call, false, List.of(), List.of(), filter);
  }

  public Routine.Aggregating body() {
    return (Routine.Aggregating) call.routine().body();
  }

  /** The arguments before WITHIN GROUP, which have one value for the group. */
  public List<BoundExpression> directArguments() {
    return Expressions.concat(hypothetical, call.operands().subList(0, body().directArguments()));
  }

  @Override
  public SqlType type() {
    return call.type();
  }

  @Override
  public List<BoundExpression> operands() {
    return Expressions.visitedBy(this::map);
  }

  @Override
  public AggregateCall withOperands(List<BoundExpression> operands) {
    return map(Expressions.inTurn(operands));
  }

  private AggregateCall map(UnaryOperator<BoundExpression> change) {
    return new AggregateCall(
        call.withOperands(Expressions.map(call.operands(), change)),
        distinct,
        OrderKey.mapAll(order, change),
        Expressions.map(hypothetical, change),
        Expressions.mapIfPresent(filter, change));
  }
}
