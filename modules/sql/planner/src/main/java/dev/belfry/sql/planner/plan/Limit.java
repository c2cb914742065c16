package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** LIMIT and OFFSET. With {@code ties}, the rows that agree in those with the last one go on. */
public record Limit(
    Plan input,
    @Nullable BoundExpression limit,
    @Nullable BoundExpression offset,
    List<Variable> ties)
    implements Plan.Unary {
  /** A guess at a count that is not known before the run. */
  private static final double USUAL_COUNT = 10;

  /** Infinite without one. */
  public double likelyLimit() {
    return likely(limit, Double.POSITIVE_INFINITY);
  }

  public double likelyOffset() {
    return likely(offset, 0);
  }

  private static double likely(@Nullable BoundExpression count, double ifNull) {
    if (count instanceof Constant constant) {
      return constant.value() instanceof Long rows ? Math.max(0, rows) : ifNull;
    }
    return count == null ? ifNull : USUAL_COUNT;
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Limit(
        inputs.apply(input),
        Expressions.mapIfPresent(limit, expressions),
        Expressions.mapIfPresent(offset, expressions),
        Plans.mapVariables(ties, expressions));
  }
}
