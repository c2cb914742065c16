package dev.belfry.sql.executor.operator;

import dev.belfry.api.Row;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a stored row's values into the places that a layout has for them. */
public final class RowReader {
  private static final int ROW_ITSELF = -1;
  private static final int NOT_OF_THE_TABLE = -2;

  private final int[] sources;

  public RowReader(TableSource table, List<Variable> layout) {
    sources = layout.stream()
        .mapToInt(variable -> variable.equals(table.row())
            ? ROW_ITSELF
            : table.positionOf(variable) < 0 ? NOT_OF_THE_TABLE : table.positionOf(variable))
        .toArray();
  }

  public @Nullable Object[] read(Row row) {
    @Nullable Object[] values = new Object[sources.length];
    read(row, values, 0);
    return values;
  }

  /** Leaves the places of other variables as they are. */
  public void read(Row row, @Nullable Object[] values, int offset) {
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] != NOT_OF_THE_TABLE) {
        values[offset + i] = sources[i] == ROW_ITSELF ? row : row.get(sources[i]);
      }
    }
  }
}
