package dev.belfry.api;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test that a scan's rows must pass. {@link Column} makes the usual ones. The factories here take
 * operands of any class that compares with the column's, such as a {@code Long} for an {@code int2}
 * column; they are compared by value, never rounded into a match. Immutable.
 */
public final class Condition {
  /** How a column is tested. Later releases may add operators. */
  public enum Operator {
    EQUAL,
    BELOW,
    AT_MOST,
    ABOVE,
    AT_LEAST,
    STARTS_WITH,
    IS_NULL,
    IS_NOT_NULL
  }

  private final List<Column<?>> columns;
  private final Operator operator;
  private final List<@Nullable Object> operands;

  private Condition(List<Column<?>> columns, Operator operator, Collection<?> operands) {
    this.columns = columns;
    this.operator = operator;
    this.operands = Collections.unmodifiableList(new ArrayList<>(operands));
  }

  /** {@code column operator operand}. */
  public static Condition of(Column<?> column, Operator operator, @Nullable Object operand) {
    return any(column, operator, Collections.singletonList(operand));
  }

  /** {@code column operator ANY (operands)}. */
  public static Condition any(Column<?> column, Operator operator, Collection<?> operands) {
    return new Condition(List.of(column), operator, operands);
  }

  /** {@code (a, b, ...) operator (x, y, ...)}: the row comparison used for keyset paging. */
  public static Condition row(
      List<? extends Column<?>> columns, Operator operator, List<?> operands) {
    if (columns.isEmpty() || columns.size() != operands.size()) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "a row comparison needs one value per column, not %d for %d"
              .formatted(operands.size(), columns.size()));
    }
    return new Condition(List.copyOf(columns), operator, operands);
  }

  /** The column tested; more than one for a row comparison. */
  public List<Column<?>> columns() {
    return columns;
  }

  /** The test. */
  public Operator operator() {
    return operator;
  }

  /** The values of which any may match; for a row comparison, one per column. */
  public List<@Nullable Object> operands() {
    return operands;
  }
}
