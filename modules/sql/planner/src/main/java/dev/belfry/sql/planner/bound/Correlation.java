package dev.belfry.sql.planner.bound;

import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import java.util.List;
import java.util.function.UnaryOperator;

/** Passes a value of an outer query's row to an inner query. */
public record Correlation(OuterValue value, BoundExpression argument) {
  public static List<Correlation> mapAll(
      List<Correlation> correlations, UnaryOperator<BoundExpression> change) {
    return Expressions.map(
        correlations, one -> new Correlation(one.value, change.apply(one.argument)));
  }

  /** An inner query's expression, as the outer query would write it. */
  public static BoundExpression resolve(BoundExpression inner, List<Correlation> correlations) {
    return Expressions.replace(inner, part -> {
      for (Correlation correlation : correlations) {
        if (correlation.value.equals(part)) {
          return correlation.argument;
        }
      }
      return null;
    });
  }
}
