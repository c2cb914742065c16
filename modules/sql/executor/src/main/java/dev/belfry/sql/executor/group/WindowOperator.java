package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.WindowCall;
import dev.belfry.sql.planner.plan.WindowStep;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds one partition at a time, and adds the values of its window calls to each row. */
public final class WindowOperator implements Operator {
  private final Operator input;
  private final List<SqlType> inputTypes;
  private final RowOrder partitionOrder;
  private final RowOrder peerOrder;
  private final List<WindowFunction> functions;

  public WindowOperator(WindowStep step, StepCompiler compiler) {
    List<Variable> layout = step.input().outputs();
    input = compiler.compile(step.input());
    inputTypes = Expressions.typesOf(layout);
    // A constant is no key.
    partitionOrder = RowOrder.grouping(
        step.window().partitionBy().stream().filter(layout::contains).toList(), layout);
    peerOrder = RowOrder.of(
        step.window().orderBy().stream()
            .filter(key -> layout.contains(key.expression()))
            .toList(),
        layout);
    functions = Expressions.map(
        step.calls(),
        call -> new WindowFunction((WindowCall) call.expression(), compiler.expressions(layout)));
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Partition partition = new Partition(inputTypes, peerOrder, frame);
    List<WindowFunction.Running> running =
        Expressions.map(functions, one -> one.start(partition, frame.inner()));
    RowCursor rows = new RowCursor(input, frame, Demand.ALL);
    Batch batch = new Batch(inputTypes.size() + functions.size());
    return new RowStream() {
      private @Nullable Object @Nullable [] ahead = rows.nextCopy();

      @Override
      public @Nullable Batch next(int wanted) {
        batch.clear();
        for (long bytes = 0; batch.size() < wanted && bytes < Batch.MAX_BYTES && advance(); ) {
          @Nullable Object[] row = partition.currentRow();
          int offset = batch.add(row, 0, row.length) + row.length;
          bytes += WorkMemory.sizeOf(row, inputTypes);
          for (WindowFunction.Running function : running) {
            Object value = function.value();
            batch.values()[offset++] = value;
            bytes += value == null ? 0 : function.type().heapBytes(value);
          }
        }
        return batch.orNull();
      }

      private boolean advance() {
        frame.checkStatement();
        if (partition.advance()) {
          return true;
        }
        partition.clear();
        @Nullable Object[] first = ahead;
        for (;
            first != null && ahead != null && partitionOrder.compare(first, ahead) == 0;
            ahead = rows.nextCopy()) {
          partition.add(ahead);
        }
        running.forEach(WindowFunction.Running::restart);
        return partition.advance();
      }
    };
  }
}
