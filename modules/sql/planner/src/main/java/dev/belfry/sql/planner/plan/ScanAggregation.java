package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An aggregation of plain columns, which the engine computes without decoding a row.
 *
 * @param firstRows if all the aggregates are minimums and maximums, a scan for each whose first row
 *     would be the answer
 */
public record ScanAggregation(
    IndexScan input, List<Output> keys, List<Output> aggregates, List<IndexScan> firstRows)
    implements Plan.Unary {
  /** The same in general steps. */
  public Aggregation general() {
    return new Aggregation(input, keys, aggregates, List.of());
  }

  @Override
  public List<Variable> outputs() {
    return general().outputs();
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    IndexScan changed = (IndexScan) inputs.apply(input);
    return new ScanAggregation(
        changed,
        keys,
        aggregates,
        Expressions.map(
            firstRows, first -> new IndexScan(changed.scan(), first.order(), first.candidates())));
  }
}
