package dev.belfry.sql.planner.bound;

import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that must suit a domain, or whose elements must.
 *
 * @param declared the domain, or its array type
 */
public record DomainValue(BoundExpression operand, SqlType declared, List<Check> checks)
    implements BoundExpression {
  /**
   * One constraint, of the domain or of one that it is over.
   *
   * @param value what {@code condition} calls VALUE
   * @param condition null for NOT NULL
   * @param depth 1 if it is for the elements of an array, and else 0
   */
  public record Check(
      DomainType domain,
      String name,
      Variable value,
      @Nullable BoundExpression condition,
      int depth) {}

  @Override
  public SqlType type() {
    return operand.type();
  }

  @Override
  public int modifier() {
    return operand.modifier();
  }

  @Override
  public List<BoundExpression> operands() {
    return List.of(operand);
  }

  @Override
  public DomainValue withOperands(List<BoundExpression> operands) {
    return new DomainValue(operands.get(0), declared, checks);
  }
}
