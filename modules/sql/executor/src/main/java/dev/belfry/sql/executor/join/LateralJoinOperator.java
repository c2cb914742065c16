package dev.belfry.sql.executor.join;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.Rounds;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.planner.plan.Join;
import org.jspecify.annotations.Nullable;

/** Runs the right side anew for each left row. */
public final class LateralJoinOperator implements Operator {
  private final Operator left;
  private final Operator right;
  private final JoinShape shape;
  private final OuterValues outerValues;

  public LateralJoinOperator(Join join, StepCompiler compiler) {
    left = compiler.compile(join.left());
    right = compiler.compileRepeated(join.right());
    shape = new JoinShape(join, compiler);
    outerValues =
        new OuterValues(join.lateral(), compiler.expressions(join.left().outputs()));
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    Rounds rounds = new Rounds(frame);
    Matches matches = new Matches() {
      private Frame round = frame;
      private RowCursor rows = new RowCursor(RowStream.NONE, frame);

      @Override
      public void seek(@Nullable Object[] keys) {
        round = rounds.next();
        outerValues.pass(frame, round);
        rows = new RowCursor(right, round, Demand.ALL);
      }

      @Override
      public @Nullable Object @Nullable [] next() {
        return rows.next() ? shape.hold(round) : null;
      }
    };
    return new JoinStream(shape, left.open(frame, demand.roughly()), matches, frame);
  }
}
