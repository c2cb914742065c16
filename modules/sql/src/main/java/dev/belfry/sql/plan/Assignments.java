package dev.belfry.sql.plan;

import static dev.belfry.sql.error.Failure.quote;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Casts;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Scope;
import dev.belfry.sql.syntax.Statement.Assignment;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values for some of a table's columns: a row of VALUES, or a SET list. */
final class Assignments {
  private final Table table;
  private final int[] positions;

  /** Null stands for DEFAULT. */
  private final @Nullable Expr[] values;

  Assignments(Table table, int[] positions, List<@Nullable Expr> given) {
    this.table = table;
    this.positions = positions;
    this.values = new Expr[given.size()];
    for (int i = 0; i < values.length; i++) {
      Column<?> column = table.columns().get(positions[i]);
      Expr value = given.get(i);
      values[i] = value == null
          ? null
          : Casts.assignment(value, SqlType.of(column), "column " + quote(column.name()));
    }
  }

  static Assignments of(
      Binder binder, Table table, int[] positions, List<Term> terms, Scope scope) {
    List<@Nullable Expr> values = new ArrayList<>(terms.size());
    terms.forEach(
        term -> values.add(term instanceof Term.Default ? null : binder.bind(term, scope)));
    return new Assignments(table, positions, values);
  }

  static Assignments of(Binder binder, Table table, List<Assignment> list, Scope scope) {
    int[] positions =
        positionsOf(table, list.stream().map(Assignment::column).toList(), Failure.SYNTAX);
    return of(binder, table, positions, list.stream().map(Assignment::value).toList(), scope);
  }

  /** The positions of the columns named; of all, if none is. */
  static int[] positionsOf(Table table, List<String> names, Failure ifRepeated) {
    if (names.isEmpty()) {
      return IntStream.range(0, table.columns().size()).toArray();
    }
    int[] positions = names.stream().mapToInt(table::position).toArray();
    if (Arrays.stream(positions).distinct().count() < positions.length) {
      throw ifRepeated.because("a column of " + quote(table.name()) + " is given twice");
    }
    return positions;
  }

  /** Evaluates the values against the frame's row, and builds {@code row} with them. */
  Row applyTo(Row.Builder row, Frame frame) {
    for (int i = 0; i < values.length; i++) {
      Expr value = values[i];
      Column<?> column = table.columns().get(positions[i]);
      if (value == null && column.defaultsToNow()) {
        row.set(positions[i], frame.environment.now(column));
      } else if (value == null) {
        row.setDefault(positions[i]);
      } else {
        row.set(positions[i], value.evaluate(frame));
      }
    }
    return row.build();
  }
}
