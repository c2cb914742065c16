package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.AggregateCall;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A row for each group, of its keys and then its aggregates.
 *
 * @param emptySets the grouping sets without keys, by the number that is then the first key. Their
 *     groups are there even without rows, as is the one group of a step that has no keys at all.
 */
public record Aggregation(
    Plan input, List<Output> keys, List<Output> aggregates, List<Integer> emptySets)
    implements Plan.Unary {
  /** Whether each group's rows come together, and no aggregate needs a sort of its own. */
  public boolean comesInOrder() {
    return !keys.isEmpty()
        && emptySets.isEmpty()
        && input instanceof IndexScan scan
        && OrderKey.expressionsOf(scan.order()).equals(Output.expressionsOf(keys))
        && aggregates.stream()
            .map(one -> (AggregateCall) one.expression())
            .noneMatch(call -> call.distinct() || !call.order().isEmpty());
  }

  @Override
  public List<Variable> outputs() {
    return Expressions.concat(Output.variablesOf(keys), Output.variablesOf(aggregates));
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new Aggregation(
        inputs.apply(input),
        Output.mapAll(keys, expressions),
        Output.mapAll(aggregates, expressions),
        emptySets);
  }
}
