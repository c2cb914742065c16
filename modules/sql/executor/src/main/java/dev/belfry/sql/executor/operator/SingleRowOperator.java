package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import org.jspecify.annotations.Nullable;

/** A step that gives at most one row, at once. A statement can read that without a batch. */
public interface SingleRowOperator extends Operator {
  /** The row, in an array of its own; null if there is none. */
  @Nullable
  Object @Nullable [] fetch(Frame frame);

  @Override
  default RowStream open(Frame frame, Demand demand) {
    @Nullable Object[] row = fetch(frame);
    return row == null
        ? RowStream.NONE
        : new RowStream() {
          private @Nullable Batch unread = new Batch(row);

          @Override
          public @Nullable Batch next(int wanted) {
            Batch batch = unread;
            unread = null;
            return batch;
          }
        };
  }
}
