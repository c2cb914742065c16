package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The row with a primary key, if it passes the filter. */
public record KeyLookup(
    TableSource table,
    List<BoundExpression> key,
    boolean isAddress,
    @Nullable BoundExpression filter,
    List<Variable> outputs)
    implements Plan.Leaf {
  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new KeyLookup(
        table,
        Expressions.map(key, expressions),
        isAddress,
        Expressions.mapIfPresent(filter, expressions),
        outputs);
  }
}
