package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowOrder;
import dev.belfry.sql.executor.spill.RowSorter;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/** ORDER BY, where no index can give the order. */
public final class SortOperator implements Operator {
  private final Operator input;
  private final List<OrderKey> keys;
  private final List<Variable> layout;

  public SortOperator(Sort step, StepCompiler compiler) {
    input = compiler.compile(step.input());
    keys = step.keys();
    layout = step.outputs();
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    return sort(input, keys, layout, frame, demand);
  }

  static RowStream sort(
      Operator input, List<OrderKey> keys, List<Variable> layout, Frame frame, Demand demand) {
    List<SqlType> types = Expressions.typesOf(layout);
    RowSorter sorter = new RowSorter(types, RowOrder.of(keys, layout), demand.limit(), frame);
    input.readInParts(frame, (rows, part) -> {
      for (Batch batch = rows.next(Batch.MAX_ROWS);
          batch != null;
          batch = rows.next(Batch.MAX_ROWS)) {
        synchronized (sorter) {
          for (int row = 0; row < batch.size(); row++) {
            sorter.add(batch.copyOf(row));
          }
        }
      }
    });
    return RowStream.of(sorter.finish(), types, frame);
  }
}
