package dev.belfry.sql.planner.bind;

import com.google.common.base.Ascii;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a select list or a RETURNING list. */
record OutputBinder(Binder binder) {
  /** A bare literal or parameter is left without a type. */
  List<Output> bind(List<Query.Target> targets, Scope scope) {
    List<Output> outputs = new ArrayList<>();
    for (Query.Target target : targets) {
      if (ExpressionBinder.isStar(target.expression())) {
        binder
            .expressions
            .expand(target.expression(), scope)
            .forEach(field -> outputs.add(binder.variables.output(field.name(), field.value())));
      } else {
        BoundExpression value = binder.expressions.bind(target.expression(), scope);
        String alias = target.alias();
        outputs.add(binder.variables.output(
            alias == null ? nameOf(target.expression(), value) : alias, value));
      }
      checkWidth(outputs.size());
    }
    return outputs;
  }

  static void checkWidth(int columns) {
    if (columns > Parser.MAX_COLUMNS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a result has at most " + Parser.MAX_COLUMNS + " columns");
    }
  }

  static String nameOf(Expression expression) {
    String own = ownNameOf(expression);
    if (own != null) {
      return own;
    }
    return expression instanceof Expression.Cast cast
        ? cast.type().name()
        : isCase(expression) ? "case" : "?column?";
  }

  private static String nameOf(Expression expression, BoundExpression bound) {
    return expression instanceof Expression.Subquery && bound instanceof Subquery subquery
        ? subquery.body().columns().get(0).name()
        : nameOf(expression);
  }

  /** A column, a call or a subquery names its result through any cast, and through ELSE. */
  private static @Nullable String ownNameOf(Expression expression) {
    if (expression instanceof Expression.Name name) {
      return name.column();
    } else if (expression instanceof Expression.Selection part) {
      return part.selector() instanceof Selector.FieldName field
          ? field.name()
          : nameOf(part.operand());
    } else if (expression instanceof Expression.Star star) {
      return star.table();
    } else if (expression instanceof Expression.WithColumns typed) {
      return ownNameOf(typed.call());
    } else if (expression instanceof Expression.Call call) {
      return call.function();
    } else if (expression instanceof Expression.Cast || isCase(expression)) {
      return ownNameOf(expression.parts().get(expression.parts().size() - 1));
    } else if (expression instanceof Expression.Subquery subquery) {
      return firstNameOf(subquery.query());
    } else if (expression instanceof Expression.Exists) {
      return "exists";
    } else if (expression instanceof Expression.ArrayOfQuery) {
      return "array";
    } else if (expression instanceof Expression.Compound compound) {
      return switch (compound.form()) {
        case ARRAY, COALESCE, NULLIF, GREATEST, LEAST, GROUPING, ROW ->
          Ascii.toLowerCase(compound.form().name());
        default -> null;
      };
    }
    return null;
  }

  private static String firstNameOf(Query query) {
    if (query.body() instanceof Query.Select select && !select.targets().isEmpty()) {
      Query.Target first = select.targets().get(0);
      return first.alias() == null ? nameOf(first.expression()) : first.alias();
    }
    return query.body() instanceof Query.SetOperation set
        ? firstNameOf(set.operands().get(0))
        : "column1";
  }

  private static boolean isCase(Expression expression) {
    return expression instanceof Expression.Compound compound
        && (compound.form() == Expression.Form.CASE || compound.form() == Expression.Form.CASE_OF);
  }
}
