package dev.belfry.sql.executor.join;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.planner.plan.Join;
import org.jspecify.annotations.Nullable;

/**
 * Walks two sorted inputs side by side, and holds only the right rows that have the key at hand.
 */
public final class MergeJoinOperator implements Operator {
  private final Operator left;
  private final Operator right;
  private final JoinShape shape;

  public MergeJoinOperator(Join join, StepCompiler compiler) {
    left = compiler.compile(join.left());
    right = compiler.compile(join.right());
    shape = new JoinShape(join, compiler);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    return new JoinStream(
        shape, left.open(frame, demand.roughly()), new Following(frame.inner()), frame);
  }

  private final class Following implements Matches {
    private final Frame frame;
    private final RowCursor rows;
    private final RowBuffer equal;
    private final RowBuffer.Reader reader;
    private @Nullable Object @Nullable [] ahead;
    private long position;

    Following(Frame frame) {
      this.frame = frame;
      this.rows = new RowCursor(right, frame, Demand.ALL);
      this.equal = new RowBuffer("a merge join", shape.heldTypes, frame);
      this.reader = equal.reader(frame);
      advance();
    }

    @Override
    public void seek(@Nullable Object[] keys) {
      position = 0;
      if (equal.size() > 0 && shape.keys.equal(keys, reader.get(0))) {
        return;
      }
      equal.clear();
      for (; ahead != null; advance()) {
        int sign = shape.keys.compare(ahead, keys);
        if (sign > 0) {
          return;
        } else if (sign == 0) {
          equal.add(ahead);
        }
      }
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      return position < equal.size() ? reader.get(position++) : null;
    }

    private void advance() {
      ahead = rows.next() ? shape.hold(frame) : null;
    }
  }
}
