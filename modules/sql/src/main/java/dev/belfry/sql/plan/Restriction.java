package dev.belfry.sql.plan;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of WHERE that a scan can test.
 *
 * @param column the first column that it tests
 * @param pinned the one value that the column must equal, if that is what it says
 */
record Restriction(
    Column<?> column,
    @Nullable Expr pinned,
    String description,
    Function<Frame, Condition> condition) {

  static Restriction comparing(Column<?> column, Operator operator, Expr operand, String spelling) {
    return new Restriction(
        column,
        operator == Operator.EQUAL ? operand : null,
        column.name() + " " + spelling + " ?",
        frame -> Condition.of(column, operator, operand.evaluate(frame)));
  }
}
