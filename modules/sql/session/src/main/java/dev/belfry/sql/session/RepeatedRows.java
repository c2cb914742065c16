package dev.belfry.sql.session;

import dev.belfry.sql.executor.live.ResultRow;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * Lists each row as often as its count says, in the memory of one of each, since only that has been
 * reserved. Immutable.
 */
final class RepeatedRows extends AbstractList<TypedRow> {

  private final TypedRow[] rows;

  /** The place of the first copy of each row, and then the size. */
  private final int[] starts;

  RepeatedRows(Map<? extends ResultRow, Integer> counts) {
    rows = new TypedRow[counts.size()];
    starts = new int[rows.length + 1];
    int next = 0;
    for (Map.Entry<? extends ResultRow, Integer> row : counts.entrySet()) {
      rows[next] = (TypedRow) row.getKey();
      starts[next + 1] = Math.addExact(starts[next], row.getValue());
      next++;
    }
  }

  @Override
  public TypedRow get(int index) {
    int found = Arrays.binarySearch(starts, Objects.checkIndex(index, size()));
    return rows[found >= 0 ? found : -found - 2];
  }

  @Override
  public int size() {
    return starts[rows.length];
  }
}
