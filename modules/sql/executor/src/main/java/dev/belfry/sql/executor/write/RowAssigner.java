package dev.belfry.sql.executor.write;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.ColumnDefault;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.type.Times;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets some of a table's columns: a row of VALUES, or a SET list. */
public final class RowAssigner {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record RowQuery(Evaluator row, int[] slots) {}

  private final TableSource table;
  private final int[] positions;

  /** Null where the engine gives the default. */
  private final @Nullable Evaluator[] values;

  private final List<RowQuery> queries = new ArrayList<>(0);

  RowAssigner(
      TableSource table,
      int[] positions,
      List<BoundExpression> given,
      ExpressionCompiler expressions) {
    this.table = table;
    this.positions = positions;
    this.values = new Evaluator[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = i < given.size() && !(given.get(i) instanceof ColumnDefault)
          ? expressions.compile(given.get(i))
          : ownDefault(table.table().columns().get(positions[i]));
    }
  }

  static RowAssigner of(
      TableSource table, Assignments assignments, ExpressionCompiler expressions) {
    RowAssigner assigner = new RowAssigner(
        table,
        assignments.values().stream()
            .mapToInt(one -> table.positionOf(one.variable()))
            .toArray(),
        Output.expressionsOf(assignments.values()),
        expressions);
    for (Assignments.RowQuery query : assignments.queries()) {
      assigner.queries.add(new RowQuery(
          expressions.compile(query.query()),
          query.results().stream().mapToInt(OuterValue::slot).toArray()));
    }
    return assigner;
  }

  /** The positions of the columns given, and then of the others whose defaults SQL must give. */
  public static int[] positionsForNewRows(TableSource table, List<Variable> given) {
    Stream<Variable> defaulted = table.columns().stream()
        .filter(one -> table.columnOf(one).defaultsToNow() && !given.contains(one));
    return Stream.concat(given.stream(), defaulted).mapToInt(table::positionOf).toArray();
  }

  /** The engine's current time would be that of its own clock, and in UTC. */
  public static @Nullable Evaluator ownDefault(Column<?> column) {
    return column.defaultsToNow()
        ? frame -> Times.convert(frame.now(), Types.of(column), frame.zone())
        : null;
  }

  /** Evaluates the values for the row at hand, and makes a new row of them. */
  Row newRow(Frame frame) {
    return applyTo(table.table().row(), frame);
  }

  /**
   * The same, but changes a row that is locked. Returns its new state; null if a trigger has kept
   * the old.
   */
  @Nullable
  Row update(Row locked, TableWriter writer, Frame frame) {
    return writer.update(locked, applyTo(locked.toBuilder(), frame));
  }

  IntStream positions() {
    return Arrays.stream(positions);
  }

  private Row applyTo(Row.Builder row, Frame frame) {
    for (RowQuery query : queries) {
      @Nullable Object[] found = (@Nullable Object[]) query.row.evaluate(frame);
      for (int i = 0; i < query.slots.length; i++) {
        frame.setOuterValue(query.slots[i], found == null ? null : found[i]);
      }
    }
    List<Column<?>> columns = table.table().columns();
    for (int i = 0; i < values.length; i++) {
      Evaluator value = values[i];
      int position = positions[i];
      if (value == null) {
        row.setDefault(position);
      } else {
        row.set(
            position,
            table
                .columns()
                .get(position)
                .type()
                .toStored(value.evaluate(frame), columns.get(position)));
      }
    }
    return row.build();
  }
}
