package dev.belfry.sql.planner.plan;

import dev.belfry.api.Condition;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import java.util.List;

/**
 * A part of WHERE that the engine's scan can test. Its operands are fixed for a run.
 *
 * @param columns one, or those of a row comparison
 * @param operands one for each column, or none for a test of NULL
 * @param isList whether the operand is an array, any of whose elements may match
 * @param source the conjunct that it comes from
 */
public record ScanCondition(
    List<Variable> columns,
    Condition.Operator operator,
    List<BoundExpression> operands,
    boolean isList,
    BoundExpression source) {

  /** Whether it lets a column have only one value. */
  public boolean pins(Variable column) {
    return operator == Condition.Operator.EQUAL && !isList && columns.get(0).equals(column);
  }

  /** Whether it is all that its source says. A prefix only narrows the search for a pattern. */
  public boolean isExact() {
    return operator != Condition.Operator.STARTS_WITH;
  }
}
