package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.TEXT;

import com.google.common.base.Ascii;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a select list or a RETURNING list. */
record OutputBinder(Binder binder) {
  /** PostgreSQL's limit, which the wire protocol's 16-bit counts also need. */
  private static final int MAX_COLUMNS = 1664;

  /** {@code expected} has the types that literals and parameters take, as far as it goes. */
  List<Output> bind(List<Statement.Target> targets, Scope scope, List<SqlType> expected) {
    List<Output> outputs = new ArrayList<>();
    for (Statement.Target target : targets) {
      if (target.expression() instanceof Expression.Star star) {
        scope
            .expand(star.table())
            .forEach(column -> outputs.add(binder.variables.output(column.name(), column)));
      } else {
        SqlType fallback = outputs.size() < expected.size() ? expected.get(outputs.size()) : TEXT;
        BoundExpression value =
            binder.coercer.typedAs(binder.expressions.bind(target.expression(), scope), fallback);
        String alias = target.alias();
        outputs.add(
            binder.variables.output(alias == null ? nameOf(target.expression()) : alias, value));
      }
      if (outputs.size() > MAX_COLUMNS) {
        throw SqlError.LIMIT_EXCEEDED.because("a result has at most " + MAX_COLUMNS + " columns");
      }
    }
    return outputs;
  }

  private static String nameOf(Expression expression) {
    String own = ownNameOf(expression);
    if (own != null) {
      return own;
    }
    return expression instanceof Expression.Cast cast
        ? cast.type().name()
        : isCase(expression) ? "case" : "?column?";
  }

  /** A column or a call names its result through any cast, and through ELSE. */
  private static @Nullable String ownNameOf(Expression expression) {
    if (expression instanceof Expression.Name name) {
      return name.column();
    } else if (expression instanceof Expression.Call call) {
      return call.function();
    } else if (expression instanceof Expression.Cast || isCase(expression)) {
      return ownNameOf(expression.parts().get(expression.parts().size() - 1));
    } else if (expression instanceof Expression.Compound compound) {
      return switch (compound.form()) {
        case ARRAY, COALESCE, NULLIF, GREATEST, LEAST ->
          Ascii.toLowerCase(compound.form().name());
        default -> null;
      };
    }
    return null;
  }

  private static boolean isCase(Expression expression) {
    return expression instanceof Expression.Compound compound
        && (compound.form() == Expression.Form.CASE || compound.form() == Expression.Form.CASE_OF);
  }
}
