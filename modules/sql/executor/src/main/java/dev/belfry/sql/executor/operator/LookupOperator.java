package dev.belfry.sql.executor.operator;

import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.RowHandleType;
import dev.belfry.sql.planner.plan.KeyLookup;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets a row by its primary key. */
public final class LookupOperator implements SingleRowOperator {
  private final Table table;
  private final boolean isAddress;
  private final List<SqlType> keyTypes;
  private final Evaluator[] key;
  private final RowReader reader;
  private final @Nullable Evaluator filter;

  public LookupOperator(KeyLookup step, StepCompiler compiler) {
    table = step.table().table();
    isAddress = step.isAddress();
    keyTypes = Expressions.map(
        table.primaryKey(), column -> step.table().variableOf(column).type());
    key = compiler.expressions(List.of()).compileAll(step.key());
    reader = new RowReader(step.table(), step.outputs());
    filter =
        step.filter() == null ? null : compiler.expressions(step.outputs()).compile(step.filter());
  }

  @Override
  public @Nullable Object @Nullable [] fetch(Frame frame) {
    Object[] values = new Object[key.length];
    for (int i = 0; i < values.length; i++) {
      Object given = key[i].evaluate(frame);
      Object value = isAddress
          ? (given == null ? null : RowHandleType.addressOf((String) given))
          : keyTypes.get(i).toEngine(given, table.primaryKey().get(i));
      if (value == null || !(isAddress || canHold(table.primaryKey().get(i), value))) {
        return null;
      }
      values[i] = value;
    }
    Row found = frame.get(table, values).orElse(null);
    if (found == null) {
      return null;
    }
    @Nullable Object[] row = reader.read(found);
    return filter == null || filter.isTrue(frame.at(row, 0)) ? row : null;
  }

  /** A key may be a wider integer or a longer text than its column has, and then matches no row. */
  private static boolean canHold(Column<?> column, Object key) {
    return switch (column.type()) {
      case INT2 -> ((Number) key).longValue() == ((Number) key).shortValue();
      case INT4 -> ((Number) key).longValue() == ((Number) key).intValue();
      case TEXT ->
        ((String) key).codePointCount(0, ((String) key).length())
            <= column.maxLength().orElse(Integer.MAX_VALUE);
      default -> true;
    };
  }
}
