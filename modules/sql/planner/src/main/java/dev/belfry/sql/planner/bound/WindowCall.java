package dev.belfry.sql.planner.bound;

import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A window function, or an aggregate over the rows of a frame that pass a filter. */
public record WindowCall(Call call, @Nullable BoundExpression filter, Window window)
    implements BoundExpression {
  @Override
  public SqlType type() {
    return call.type();
  }

  @Override
  public List<BoundExpression> operands() {
    return Expressions.visitedBy(this::map);
  }

  @Override
  public WindowCall withOperands(List<BoundExpression> operands) {
    return map(Expressions.inTurn(operands));
  }

  private WindowCall map(UnaryOperator<BoundExpression> change) {
    return new WindowCall(
        call.withOperands(Expressions.map(call.operands(), change)),
        Expressions.mapIfPresent(filter, change),
        window.map(change));
  }
}
