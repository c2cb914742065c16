package dev.belfry.sql.executor;

import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.RowReader;
import dev.belfry.sql.executor.operator.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A RETURNING list, which may be empty. */
final class Returning {
  final List<Variable> columns;
  private final List<SqlType> types;
  private final RowReader reader;
  private final Evaluator[] values;

  Returning(TableSource table, List<Output> outputs) {
    List<BoundExpression> expressions = Output.expressionsOf(outputs);
    List<Variable> layout = List.copyOf(Expressions.variablesOf(expressions));
    columns = Output.variablesOf(outputs);
    types = Expressions.typesOf(expressions);
    reader = new RowReader(table, layout);
    values = new ExpressionCompiler(layout).compileAll(expressions);
  }

  /** Counts the rows that one run writes, and keeps what the list makes of them. */
  final class WrittenRows {
    private final Frame frame;
    private final List<@Nullable Object[]> results = new ArrayList<>(0);
    private @Nullable WorkMemory memory;
    private long count;

    WrittenRows(Frame frame) {
      this.frame = frame;
    }

    /** It changes the frame's row at hand. */
    void add(Row row) {
      count++;
      if (values.length > 0) {
        @Nullable Object[] result = Evaluator.evaluateAll(values, frame.at(reader.read(row), 0));
        memory = memory == null ? WorkMemory.of("RETURNING", frame) : memory;
        memory.take(WorkMemory.sizeOf(result, types));
        results.add(result);
      }
      frame.releaseComputed();
      frame.checkStatement();
    }

    void addLoaded(long rows) {
      count += rows;
    }

    long count() {
      return count;
    }

    Outcome outcome(String command) {
      return Outcome.of(
          command + " " + count, results.isEmpty() ? ResultRows.NONE : ResultRows.of(results));
    }
  }
}
