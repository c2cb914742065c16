package dev.belfry.sql.executor.operator;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of one step in one run. */
public interface RowStream {
  RowStream NONE = wanted -> null;

  /**
   * The next rows: at least one and at most {@code wanted}, or null at the end. The caller may
   * change the batch, which lasts until the next call.
   */
  @Nullable
  Batch next(int wanted);

  /** Rows that exist already. Each may have more values than {@code width}, which are left out. */
  static RowStream of(Iterator<@Nullable Object[]> rows, int width) {
    Batch batch = new Batch(width);
    return wanted -> {
      batch.clear();
      while (batch.size() < wanted && rows.hasNext()) {
        batch.add(rows.next(), 0, width);
      }
      return batch.orNull();
    };
  }
}
