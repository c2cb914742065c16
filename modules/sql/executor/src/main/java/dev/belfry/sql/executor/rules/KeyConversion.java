package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.type.Types.FLOAT8;
import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;

import dev.belfry.api.Column;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a value from a column on one side of a foreign key to the column on the other. */
final class KeyConversion {
  private final SqlType from;
  private final SqlType to;
  private final Column<?> column;
  private final Evaluator cast;

  KeyConversion(SqlType from, Column<?> column, StatementCatalog catalog) {
    Variable value = new Variable(0, "", "", from, SqlType.NO_MODIFIER);
    this.from = from;
    this.to = catalog.typeOf(column);
    this.column = column;
    this.cast = new ExpressionCompiler(List.of(value))
        .compile(
            from == to
                ? value
                : new Cast(
                    value,
                    to,
                    SqlType.NO_MODIFIER,
                    catalog.conversion(from, to, SqlCast.Context.ASSIGNMENT).orElseThrow()));
  }

  /** Whether equal values of a child and a parent can be found from either side. */
  static boolean exists(SqlType child, SqlType parent, StatementCatalog catalog) {
    return child.base() == parent.base()
        || (isInteger(child) && (isInteger(parent) || parent == NUMERIC || parent == FLOAT8))
        || (catalog.conversion(child, parent, SqlCast.Context.IMPLICIT).isPresent()
            && catalog.conversion(parent, child, SqlCast.Context.IMPLICIT).isPresent());
  }

  /** The value as a scan compares it, which for numbers is without rounding. */
  @Nullable
  Object operand(@Nullable Object value, Frame frame) {
    return from == to || isInteger(from) || isInteger(to)
        ? value
        : to.toEngine(converted(value, frame), column);
  }

  @Nullable
  Object stored(@Nullable Object value, Frame frame) {
    return to.toStored(converted(value, frame), column);
  }

  private @Nullable Object converted(@Nullable Object value, Frame frame) {
    return cast.evaluate(frame.at(new Object[] {from.fromEngine(value)}, 0));
  }

  private static boolean isInteger(SqlType type) {
    return type == INT2 || type == INT4 || type == INT8;
  }
}
