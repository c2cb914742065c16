package dev.belfry.sql.executor.operator;

import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.plan.Plan.KeyLookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets a row by its primary key. */
final class LookupOperator implements SingleRowOperator {
  private final Table table;
  private final Evaluator[] key;
  private final RowReader reader;
  private final @Nullable RowFilter filter;

  LookupOperator(KeyLookup step) {
    table = step.table().table();
    key = ExpressionCompiler.WITHOUT_ROW.compileAll(step.key());
    reader = new RowReader(step.table(), step.outputs());
    filter = step.filter() == null
        ? null
        : new RowFilter(step.filter(), new ExpressionCompiler(step.outputs()));
  }

  @Override
  public @Nullable Object @Nullable [] fetch(Frame frame) {
    Object[] values = new Object[key.length];
    for (int i = 0; i < values.length; i++) {
      Object value = key[i].evaluate(frame);
      if (value == null) {
        return null;
      }
      values[i] = value;
    }
    Row found = frame.transaction().get(table, values).orElse(null);
    if (found == null) {
      return null;
    }
    @Nullable Object[] row = reader.read(found);
    return filter == null || filter.test().isTrue(frame.at(row, 0)) ? row : null;
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    String step = "Key Lookup using " + table.primaryIndex().name() + " on " + table.name();
    return filter == null ? List.of(step) : List.of(step, "  " + filter);
  }
}
