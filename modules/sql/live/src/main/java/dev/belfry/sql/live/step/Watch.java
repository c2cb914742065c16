package dev.belfry.sql.live.step;

import dev.belfry.api.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that may concern a subscription: those with these values in these columns.
 *
 * @param positions none for all rows
 */
public record Watch(long tableOid, List<Integer> positions, List<Object> values) {

  public static Watch ofAll(long tableOid) {
    return new Watch(tableOid, List.of(), List.of());
  }

  /** A row's values in some columns, as a watch has them. Null if one is NULL, or is not there. */
  public static @Nullable List<Object> valuesOf(Row row, List<Integer> positions) {
    List<Object> values = new ArrayList<>(positions.size());
    for (int position : positions) {
      Object value = position < row.table().allColumns().size() ? row.get(position) : null;
      if (value == null) {
        return null;
      }
      values.add(canonical(value));
    }
    return values;
  }

  /** SQL compares integers of any width. */
  static Object canonical(Object stored) {
    return stored instanceof Integer || stored instanceof Short
        ? (Object) ((Number) stored).longValue()
        : stored;
  }
}
