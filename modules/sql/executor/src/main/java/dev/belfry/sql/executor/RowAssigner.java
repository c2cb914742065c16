package dev.belfry.sql.executor;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets some of a table's columns: a row of VALUES, or a SET list. */
final class RowAssigner {
  private final int[] positions;

  /** Null where the engine gives the default. */
  private final @Nullable Evaluator[] values;

  RowAssigner(
      TableSource table,
      int[] positions,
      List<BoundExpression> given,
      ExpressionCompiler expressions) {
    this.positions = positions;
    this.values = new Evaluator[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = i < given.size() && !(given.get(i) instanceof ColumnDefault)
          ? expressions.compile(given.get(i))
          : ownDefault(table.table().columns().get(positions[i]));
    }
  }

  static RowAssigner of(
      TableSource table, List<Output> assignments, ExpressionCompiler expressions) {
    return new RowAssigner(
        table,
        assignments.stream().mapToInt(one -> table.positionOf(one.variable())).toArray(),
        Output.expressionsOf(assignments),
        expressions);
  }

  /** The positions of the columns given, and then of the others whose defaults SQL must give. */
  static int[] positionsForNewRows(TableSource table, List<Variable> given) {
    Stream<Variable> defaulted = table.columns().stream()
        .filter(one -> table.columnOf(one).defaultsToNow() && !given.contains(one));
    return Stream.concat(given.stream(), defaulted).mapToInt(table::positionOf).toArray();
  }

  /** The engine's current time would be that of its own clock, and in UTC. */
  static @Nullable Evaluator ownDefault(Column<?> column) {
    SqlType type = Types.of(column);
    return column.defaultsToNow() ? frame -> Times.convert(frame.now(), type, frame.zone()) : null;
  }

  /** Evaluates the values for the row at hand, and builds {@code row} with them. */
  Row applyTo(Row.Builder row, Frame frame) {
    for (int i = 0; i < values.length; i++) {
      Evaluator value = values[i];
      if (value == null) {
        row.setDefault(positions[i]);
      } else {
        row.set(positions[i], value.evaluate(frame));
      }
    }
    return row.build();
  }
}
