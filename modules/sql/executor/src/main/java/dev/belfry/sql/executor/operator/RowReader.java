package dev.belfry.sql.executor.operator;

import dev.belfry.api.Row;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies a stored row's values into the places that a layout has for them. */
public final class RowReader {
  private static final int ROW_ITSELF = -1;

  private final int[] targets;
  private final int[] sources;
  private final List<SqlType> types;
  private final int width;

  public RowReader(TableSource table, List<Variable> layout) {
    width = layout.size();
    targets = IntStream.range(0, width)
        .filter(i -> layout.get(i).equals(table.row()) || table.positionOf(layout.get(i)) >= 0)
        .toArray();
    sources = new int[targets.length];
    Arrays.setAll(sources, i -> table.positionOf(layout.get(targets[i])));
    types = Expressions.typesOf(layout);
  }

  public @Nullable Object[] read(Row row) {
    @Nullable Object[] values = new Object[width];
    read(row, values);
    return values;
  }

  /** Without a row they are NULL. It leaves the places of other variables as they are. */
  public void read(@Nullable Row row, @Nullable Object[] values) {
    for (int i = 0; i < targets.length; i++) {
      values[targets[i]] = row == null || sources[i] == ROW_ITSELF
          ? row
          : types.get(targets[i]).fromEngine(row.get(sources[i]));
    }
  }
}
