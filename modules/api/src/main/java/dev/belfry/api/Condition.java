package dev.belfry.api;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test that a scan's rows must pass. {@link Column} makes the usual ones. The factories here take
 * operands of any class that compares with the column's, such as a {@code Long} for an {@code int2}
 * column; they are compared by value, never rounded into a match. Immutable. A factory fails with
 * {@link SqlState#LIMIT_EXCEEDED} for too long a list, and with {@link SqlState#TYPE_MISMATCH} or
 * {@link SqlState#NOT_SUPPORTED} for a test that cannot be made.
 */
public final class Condition {
  /** The most values in one list. */
  public static final int MAX_OPERANDS = 2_000_000;

  /** How a column is tested. Immutable. Later releases may add operators. */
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
    if (operands.size() > MAX_OPERANDS) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "the list for column \"%s\" has %d values; the limit is %d"
              .formatted(columns.get(0).name(), operands.size(), MAX_OPERANDS));
    }
    if (operator != Operator.IS_NULL && operator != Operator.IS_NOT_NULL) {
      columns.forEach(Column::requireOrder);
    }
    List<@Nullable Object> copies = new ArrayList<>(operands);
    if (columns.size() > 1 || columns.get(0).type() == Type.BYTEA) {
      copies.replaceAll(operand -> operand instanceof byte[] bytes ? bytes.clone() : operand);
    }
    this.columns = columns;
    this.operator = operator;
    this.operands = Collections.unmodifiableList(copies);
  }

  /** {@code column operator operand}. */
  public static Condition of(Column<?> column, Operator operator, @Nullable Object operand) {
    return any(column, operator, Collections.singletonList(operand));
  }

  /** {@code column operator ANY (operands)}. A prefix test takes only one, of text or bytes. */
  public static Condition any(Column<?> column, Operator operator, Collection<?> operands) {
    if (operator == Operator.STARTS_WITH) {
      if (column.type() != Type.TEXT && column.type() != Type.BYTEA) {
        throw new BelfryException(
            SqlState.TYPE_MISMATCH,
            "column \"%s\" of type %s has no prefixes".formatted(column.name(), column.type()));
      }
      if (operands.size() > 1) {
        throw new BelfryException(
            SqlState.NOT_SUPPORTED,
            "column \"%s\" can be tested for one prefix, not for a list".formatted(column.name()));
      }
    }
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
    if (operator == Operator.STARTS_WITH
        || operator == Operator.IS_NULL
        || operator == Operator.IS_NOT_NULL) {
      throw new BelfryException(SqlState.NOT_SUPPORTED, "a row comparison cannot use " + operator);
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
