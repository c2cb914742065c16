package dev.belfry.sql.planner.bound;

import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query inside an expression. Its operands give its slots their values: first those that only
 * {@code test} reads, and then those that the query reads.
 *
 * @param tested how many of the first kind there are
 * @param test compares those with a row of the query's columns
 */
public record Subquery(
    Kind kind,
    SqlType type,
    Body body,
    int tested,
    List<OuterValue> slots,
    List<BoundExpression> operands,
    @Nullable BoundExpression test)
    implements BoundExpression {

  /** What is made of the rows. */
  public enum Kind {
    EXISTS,
    /** The value of the one row, or with a test what that gives for it. NULL without a row. */
    SINGLE,
    /** All the values of the one row, for a SET list. */
    ROW,
    /** Whether the test holds for some row, in three-valued logic. */
    ANY,
    ALL,
    ARRAY
  }

  /** The query, or its plan. */
  public interface Body {
    List<Variable> columns();

    /** Whether running it twice may have effects, or give other rows. Only a plan knows. */
    default boolean isVolatile() {
      return false;
    }
  }

  public boolean isCorrelated() {
    return slots.size() > tested;
  }

  public List<Correlation> correlations() {
    return IntStream.range(0, slots.size())
        .mapToObj(i -> new Correlation(slots.get(i), operands.get(i)))
        .toList();
  }

  @Override
  public int modifier() {
    return kind == Kind.SINGLE && test == null
        ? body.columns().get(0).modifier()
        : SqlType.NO_MODIFIER;
  }

  @Override
  public Subquery withOperands(List<BoundExpression> operands) {
    return new Subquery(kind, type, body, tested, slots, operands, test);
  }

  /** The body has the same columns. */
  public Subquery withBody(Body other) {
    return new Subquery(kind, type, other, tested, slots, operands, test);
  }
}
