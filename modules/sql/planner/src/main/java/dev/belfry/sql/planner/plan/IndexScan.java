package dev.belfry.sql.planner.plan;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.OrderKey;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Scans the cheapest of some indexes, and sorts its rows unless it gives them in order.
 *
 * @param order the order wanted, of plain columns
 */
public record IndexScan(TableScan scan, List<OrderKey> order, List<IndexCandidate> candidates)
    implements Plan.Leaf {
  @Override
  public List<Variable> outputs() {
    return scan.outputs();
  }

  @Override
  public IndexScan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return new IndexScan(scan.map(inputs, expressions), order, candidates);
  }
}
