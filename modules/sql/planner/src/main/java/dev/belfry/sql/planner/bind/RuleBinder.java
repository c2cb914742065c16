package dev.belfry.sql.planner.bind;

import dev.belfry.api.Column;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Binds the expressions that a table's definition has, which read nothing but one or two of its
 * rows.
 */
public final class RuleBinder {
  /** The variables of one row. {@code whole} stands for all of it. */
  public record RowVariables(String alias, List<Variable> columns, Variable whole) {}

  private final Binder binder;
  private final List<Range> ranges = new ArrayList<>();

  public RuleBinder(Binder binder) {
    this.binder = binder;
  }

  /** One for expressions that are to be stored, in which no function is inlined. */
  public static RuleBinder forStoring(Binder binder) {
    binder.keepsCalls = true;
    return new RuleBinder(binder);
  }

  /** Lets the expressions name a row. */
  public RowVariables declare(String alias, RowType type) {
    return declare(alias, type, UnaryOperator.identity());
  }

  /** The same for expressions that give the columns other names than they have. */
  public RowVariables declare(String alias, RowType type, UnaryOperator<String> writtenName) {
    List<Variable> columns = Expressions.map(
        type.fields(),
        field -> binder
            .variables
            .output(field.name(), new Constant(field.type(), field.modifier(), null))
            .variable());
    Variable whole = binder.variables.column(alias, alias, type);
    List<Range.Field> fields = Expressions.map(
        columns, column -> new Range.Field(writtenName.apply(column.name()), column));
    ranges.add(new Range(alias, fields, true, true, WholeRows.Origin.standingFor(whole)));
    return new RowVariables(alias, columns, whole);
  }

  /** {@code place} names what it is written for, in messages. */
  public BoundExpression condition(Expression written, String place) {
    return binder.coercer.condition(bind(written, place), place);
  }

  public BoundExpression value(Expression written, String place) {
    return binder.coercer.typed(bind(written, place));
  }

  public BoundExpression valueFor(Column<?> column, Expression written, String place) {
    SqlType type = binder.catalog.typeOf(column);
    return binder.coercer.assign(
        bind(written, place), new Variable(0, "", column.name(), type, type.modifierOf(column)));
  }

  private BoundExpression bind(Expression written, String place) {
    BoundExpression bound = binder.expressions.bind(written, Scope.EMPTY.reading(ranges));
    if (Expressions.contains(bound, Subquery.class::isInstance)) {
      throw SqlError.NOT_SUPPORTED.because(place + " cannot have a subquery");
    } else if (Expressions.contains(bound, BoundExpression.Parameter.class::isInstance)) {
      throw SqlError.UNKNOWN_PARAMETER.because(place + " cannot have a parameter");
    }
    return bound;
  }
}
