package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundStatement.OrderKey;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts a stream in memory. Under a limit it holds at most twice that many rows. */
final class RowSorter {
  private final RowOrder order;
  private final List<SqlType> types;

  RowSorter(List<OrderKey> keys, ExpressionCompiler expressions) {
    order = new RowOrder(
        keys,
        keys.stream().mapToInt(key -> expressions.positionOf(key.expression())).toArray());
    types = Expressions.typesOf(expressions.layout());
  }

  RowStream sort(RowStream input, Frame frame, Demand demand) {
    WorkMemory memory = WorkMemory.of("the sort", frame);
    List<@Nullable Object[]> held = new ArrayList<>();
    for (RowCursor rows = new RowCursor(input, frame); rows.next(); ) {
      @Nullable Object[] row = frame.copyRow(types.size());
      memory.take(WorkMemory.sizeOf(row, types));
      held.add(row);
      if (held.size() >= Batch.MAX_ROWS && held.size() / 2 > demand.limit()) {
        held.sort(order);
        List<@Nullable Object[]> beyond = held.subList((int) demand.limit(), held.size());
        memory.take(
            -beyond.stream().mapToLong(one -> WorkMemory.sizeOf(one, types)).sum());
        beyond.clear();
      }
    }
    held.sort(order);
    return RowStream.of(held.iterator(), types.size());
  }
}
