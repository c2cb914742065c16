package dev.belfry.sql.live.step;

import dev.belfry.api.Row;
import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that may concern a subscription: those with this key in these columns.
 *
 * @param positions none for all rows
 */
public record Watch(long tableOid, List<Integer> positions, Object key) {

  public static Watch ofAll(long tableOid) {
    return of(tableOid, List.of(), List.of());
  }

  static Watch of(long tableOid, List<Integer> positions, List<Object> stored) {
    return new Watch(
        tableOid,
        List.copyOf(positions),
        stored.size() == 1
            ? canonical(stored.get(0))
            : stored.stream().map(Watch::canonical).toList());
  }

  /** A row's key in some columns. Null if one is NULL, or is not there. */
  public static @Nullable Object keyOf(Row row, List<Integer> positions) {
    if (positions.size() == 1) {
      return valueOf(row, positions.get(0));
    }
    List<@Nullable Object> values = Expressions.map(positions, position -> valueOf(row, position));
    return values.contains(null) ? null : values;
  }

  private static @Nullable Object valueOf(Row row, int position) {
    Object stored = position < row.table().allColumns().size() ? row.get(position) : null;
    return stored == null ? null : canonical(stored);
  }

  /** SQL compares integers of any width. */
  private static Object canonical(Object stored) {
    return stored instanceof Integer || stored instanceof Short
        ? (Object) ((Number) stored).longValue()
        : stored;
  }
}
