package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.collect.Iterables;
import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds the values that a statement gives to the columns of one table. */
record AssignmentBinder(Binder binder, TableSource table) {
  /** The columns named; all, if none is. */
  List<Variable> columns(List<String> names, SqlError ifRepeated) {
    if (names.isEmpty()) {
      return table.columns();
    }
    List<Variable> columns =
        Expressions.map(names, name -> table.columns().get(table.table().position(name)));
    if (Set.copyOf(names).size() < names.size()) {
      throw ifRepeated.because("a column of " + quote(table.table().name()) + " is given twice");
    }
    return columns;
  }

  /** The columns that so many values are for. */
  List<Variable> inserted(List<String> names, int width) {
    List<Variable> columns = columns(names, SqlError.DUPLICATE_COLUMN);
    if (width > columns.size() || width < names.size()) {
      throw SqlError.SYNTAX.because(
          "INSERT has %d values for %d columns".formatted(width, columns.size()));
    }
    return columns.subList(0, width);
  }

  /** A row of VALUES or of a SET list, which may have DEFAULT and stars. */
  List<BoundExpression> row(List<Expression> written, Scope scope) {
    List<BoundExpression> values = new ArrayList<>(written.size());
    for (Expression one : written) {
      if (one instanceof Expression.Default) {
        values.add(new ColumnDefault(UNKNOWN));
      } else if (one instanceof Expression.Star) {
        values.addAll(binder.expressions.bindList(List.of(one), scope));
      } else {
        values.add(binder.expressions.bind(one, scope));
      }
    }
    return values;
  }

  /** The values, each in the type of its column. */
  List<BoundExpression> stored(List<? extends BoundExpression> values, List<Variable> columns) {
    if (values.size() != columns.size()) {
      throw SqlError.SYNTAX.because(
          "there are %d values for %d columns".formatted(values.size(), columns.size()));
    }
    List<BoundExpression> stored = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      stored.add(stored(values.get(i), columns.get(i)));
    }
    return stored;
  }

  Assignments assignments(List<Statement.Assignment> list, Scope scope) {
    List<String> names = new ArrayList<>();
    List<BoundExpression> values = new ArrayList<>();
    List<Assignments.RowQuery> queries = new ArrayList<>(0);
    for (Statement.Assignment one : list) {
      List<Variable> columns =
          Positions.at(one.position(), () -> columns(one.columns(), SqlError.SYNTAX));
      List<? extends BoundExpression> given;
      if (!one.isRow()) {
        given = row(List.of(one.value()), scope);
      } else if (one.value() instanceof Expression.Subquery subquery) {
        queries.add(new SubqueryBinder(binder).row(subquery.query(), columns.size(), scope));
        given = Iterables.getLast(queries).results();
      } else if (ExpressionBinder.isRow(one.value())) {
        given = row(one.value().parts(), scope);
      } else {
        throw SqlError.NOT_SUPPORTED.at(
            one.position(), "a list of columns takes only ROW(...) or a subquery");
      }
      names.addAll(one.columns());
      values.addAll(stored(given, columns));
    }
    return of(columns(names, SqlError.SYNTAX), values, queries);
  }

  static Assignments of(
      List<Variable> columns, List<BoundExpression> values, List<Assignments.RowQuery> queries) {
    return new Assignments(
        IntStream.range(0, values.size())
            .mapToObj(i -> new Output(columns.get(i), values.get(i)))
            .toList(),
        queries);
  }

  private BoundExpression stored(BoundExpression value, Variable column) {
    if (value instanceof ColumnDefault) {
      return new ColumnDefault(column.type());
    }
    return value.type() == column.type()
        ? value
        : binder.coercer.assign(value, column.type(), "column " + quote(column.name()));
  }
}
