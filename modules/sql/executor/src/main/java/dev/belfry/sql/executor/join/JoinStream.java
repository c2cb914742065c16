package dev.belfry.sql.executor.join;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.syntax.JoinKind;
import org.jspecify.annotations.Nullable;

/** The rows that a join makes of its left rows, by any method. */
final class JoinStream implements RowStream {
  private static final int PAIRS_PER_CHECK = 4096;

  private final JoinShape shape;
  private final RowStream left;
  private final Matches matches;
  private final Frame frame;
  private final Batch out;
  private final @Nullable Object[] keys;
  private final @Nullable Object[] pair;

  private @Nullable Batch batch;
  private int row;

  /** Whether the left row has been started, may have more matches, and has had one. */
  private boolean isOpen;

  private boolean hasMore;
  private boolean isMatched;
  private int pairs;

  /** Fewer once right rows have turned out to be large. */
  private int matchesPerBatch = Batch.MAX_ROWS;

  JoinStream(JoinShape shape, RowStream left, Matches matches, Frame frame) {
    this.shape = shape;
    this.left = left;
    this.matches = matches;
    this.frame = frame;
    this.out = new Batch(shape.width());
    this.keys = new Object[shape.leftKeys.length];
    this.pair = new Object[shape.condition == null ? 0 : shape.leftWidth + shape.heldTypes.size()];
  }

  /** A batch is given when the left one ends, so that no left row is asked for early. */
  @Override
  public @Nullable Batch next(int wanted) {
    out.clear();
    int most = Math.min(wanted, matchesPerBatch);
    while (out.size() < most) {
      Batch rows = batch;
      if (rows != null && row < rows.size()) {
        work(rows, most);
      } else if (out.size() > 0) {
        break;
      } else {
        batch = left.next(wanted);
        row = 0;
        if (batch == null) {
          break;
        }
        matches.expect(batch, shape);
      }
    }
    return out.orNull();
  }

  private void work(Batch rows, int most) {
    @Nullable Object[] values = rows.values();
    int offset = rows.offsetOf(row);
    if (!isOpen) {
      open(rows);
    }
    while (hasMore) {
      if (out.size() >= most) {
        return;
      }
      @Nullable Object[] right = matches.next();
      hasMore = right != null;
      if (right != null && passes(right)) {
        isMatched = true;
        matches.markUsed();
        if (shape.kind.givesPairs()) {
          if (out.size() == 0) {
            matchesPerBatch = (int) Math.min(
                Batch.MAX_ROWS, 1 + Batch.MAX_BYTES / WorkMemory.sizeOf(right, shape.heldTypes));
          }
          shape.emit(out, values, offset, right);
        } else {
          hasMore = shape.kind.endsWithRightRows();
        }
      }
    }
    if (isMatched ? shape.kind == JoinKind.SEMI : shape.kind.keepsUnmatchedLeft()) {
      shape.emit(out, values, offset, null);
    }
    isOpen = false;
    row++;
  }

  private void open(Batch rows) {
    rows.focus(row, frame);
    isOpen = true;
    isMatched = false;
    hasMore = true;
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Evaluator.valueOf(shape.leftKeys[i], frame);
      hasMore &= keys[i] != null;
    }
    if (hasMore) {
      matches.seek(keys);
      if (shape.condition != null) {
        System.arraycopy(rows.values(), rows.offsetOf(row), pair, 0, shape.leftWidth);
      }
    }
  }

  private boolean passes(@Nullable Object[] right) {
    if (++pairs % PAIRS_PER_CHECK == 0) {
      frame.checkStatement();
    }
    Evaluator condition = shape.condition;
    if (condition == null) {
      return true;
    }
    System.arraycopy(right, 0, pair, shape.leftWidth, pair.length - shape.leftWidth);
    return condition.isTrue(frame.at(pair, 0));
  }
}
