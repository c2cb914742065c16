package dev.belfry.sql.executor.rules;

import dev.belfry.api.Row;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a write does to one row, or with neither row to a whole table. */
record RowEvent(
    WriteKind kind, @Nullable Row before, @Nullable Row after) {
  static RowEvent ofStatement(WriteKind kind) {
    return new RowEvent(kind, null, null);
  }

  /** Whether it gives any of these columns another value than they had, as any new row does. */
  boolean changes(int[] positions) {
    if (before == null || after == null) {
      return true;
    }
    for (int position : positions) {
      if (!Objects.deepEquals(before.get(position), after.get(position))) {
        return true;
      }
    }
    return false;
  }
}
