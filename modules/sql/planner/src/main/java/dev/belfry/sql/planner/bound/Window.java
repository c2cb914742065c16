package dev.belfry.sql.planner.bound;

import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.syntax.WindowFrame;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a window function sees. */
public record Window(
    List<BoundExpression> partitionBy, List<OrderKey> orderBy, WindowFrame<Offset> frame) {
  /**
   * How far a frame reaches.
   *
   * @param reach for RANGE, compares a row's key with that of the current row moved by the amount
   */
  public record Offset(BoundExpression amount, @Nullable Comparison reach) {
    Offset map(UnaryOperator<BoundExpression> change) {
      return new Offset(
          change.apply(amount),
          reach == null ? null : reach.withOperands(Expressions.map(reach.operands(), change)));
    }
  }

  public Window map(UnaryOperator<BoundExpression> change) {
    return new Window(
        Expressions.map(partitionBy, change),
        OrderKey.mapAll(orderBy, change),
        frame.map(offset -> offset.map(change)));
  }

  /** The order in which its rows are needed. */
  public List<OrderKey> sortKeys() {
    return Stream.concat(partitionBy.stream().map(OrderKey::ascending), orderBy.stream())
        .toList();
  }
}
