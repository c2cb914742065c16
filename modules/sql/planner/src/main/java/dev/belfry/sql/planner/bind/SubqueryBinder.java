package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the queries that stand in expressions. */
record SubqueryBinder(Binder binder) {
  /** A bound query, with what it reads from outside. */
  private record Inner(Select query, List<Correlation> correlations) {
    Subquery as(Subquery.Kind kind, SqlType type) {
      return testing(kind, type, List.of(), null);
    }

    Subquery testing(
        Subquery.Kind kind,
        SqlType type,
        List<Correlation> tested,
        @Nullable BoundExpression test) {
      List<Correlation> all = Expressions.concat(tested, correlations);
      return new Subquery(
          kind,
          type,
          query,
          tested.size(),
          Expressions.map(all, Correlation::value),
          Expressions.map(all, Correlation::argument),
          test);
    }

    List<Variable> columns(int expected) {
      if (query.columns().size() != expected) {
        throw SqlError.SYNTAX.because("the subquery has %d columns where %d are needed"
            .formatted(query.columns().size(), expected));
      }
      return query.columns();
    }
  }

  Subquery exists(Query query, Scope scope) {
    return inner(query, scope).as(Subquery.Kind.EXISTS, BOOL);
  }

  Subquery single(Expression.Subquery written, Scope scope) {
    Inner inner = inner(written.query(), scope);
    return inner.as(
        Subquery.Kind.SINGLE,
        Positions.at(written.position(), () -> inner.columns(1)).get(0).type());
  }

  Subquery array(Query query, Scope scope) {
    Inner inner = inner(query, scope);
    return inner.as(
        Subquery.Kind.ARRAY, StructureBinder.arrayOf(inner.columns(1).get(0).type()));
  }

  /** The one row of a query, for so many columns of a SET list. */
  Assignments.RowQuery row(Query query, int width, Scope scope) {
    Inner inner = inner(query, scope);
    return new Assignments.RowQuery(
        inner.as(Subquery.Kind.ROW, VOID),
        Expressions.map(inner.columns(width), binder.variables::outerValue));
  }

  /** Compares a value or a row with a query's rows. A bare literal takes its column's type. */
  Subquery comparison(
      Subquery.Kind kind,
      String symbol,
      List<BoundExpression> values,
      Expression.Subquery written,
      Scope scope) {
    Inner inner = inner(written.query(), scope);
    List<Variable> columns = Positions.at(written.position(), () -> inner.columns(values.size()));
    List<Correlation> tested = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      BoundExpression value =
          binder.coercer.typedAs(values.get(i), columns.get(i).type().base());
      tested.add(new Correlation(binder.variables.outerValue(value), value));
    }
    List<BoundExpression> left = Expressions.map(tested, Correlation::value);
    BoundExpression test = values.size() == 1
        ? binder.expressions.operator(symbol, List.of(left.get(0), columns.get(0)))
        : binder.expressions.comparisons.rows(
            Relation.withSymbol(symbol)
                .orElseThrow(() -> SqlError.NOT_SUPPORTED.because(
                    "operator " + symbol + " on rows is not supported")),
            left,
            List.copyOf(columns));
    return inner.testing(kind, BOOL, tested, binder.coercer.condition(test, "a subquery's test"));
  }

  private Inner inner(Query query, Scope scope) {
    Boundary edge = new Boundary(scope, false, binder.variables);
    return new Inner(
        new QueryBinder(binder).subquery(query, scope.inside(edge)), edge.correlations());
  }
}
