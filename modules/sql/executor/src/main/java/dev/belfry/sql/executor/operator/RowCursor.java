package dev.belfry.sql.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Reads a stream row by row. Its batches start small, since a client may want only the first rows.
 */
public final class RowCursor {
  private static final int FIRST_BATCH_ROWS = 16;

  private final RowStream stream;
  private final Frame frame;
  private @Nullable Batch batch;
  private int row;
  private int wanted = FIRST_BATCH_ROWS;

  public RowCursor(Operator input, Frame frame, Demand demand) {
    this(input.open(frame, demand), frame);
  }

  public RowCursor(RowStream stream, Frame frame) {
    this.stream = stream;
    this.frame = frame;
  }

  /** Makes the next row the frame's row at hand; false at the end. */
  public boolean next() {
    Batch current = batch;
    if (current == null || ++row == current.size()) {
      current = stream.next(wanted);
      batch = current;
      row = 0;
      wanted = Math.min(4 * wanted, Batch.MAX_ROWS);
      if (current == null) {
        return false;
      }
    }
    current.focus(row, frame);
    return true;
  }

  /** The row that it is on, in an array of its own. */
  public @Nullable Object[] copy() {
    return requireNonNull(batch).copyOf(row);
  }

  /** Moves on, and returns the same; null at the end. */
  public @Nullable Object @Nullable [] nextCopy() {
    return next() ? copy() : null;
  }

  /** Lets go of a batch that has been read to its end. */
  public void suspend() {
    if (batch != null && row + 1 == batch.size()) {
      batch.clear();
      batch = null;
    }
  }
}
