package dev.belfry.sql.executor.operator;

import com.google.common.math.LongMath;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.plan.Plan.Limit;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LIMIT and OFFSET. It asks for no row beyond them. */
final class LimitOperator implements Operator {
  private final Operator input;
  private final Evaluator limit;
  private final Evaluator offset;

  LimitOperator(Operator input, Limit step) {
    this.input = input;
    limit = compile(step.limit());
    offset = compile(step.offset());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    long skipped = count(offset, frame, 0, SqlError.BAD_OFFSET);
    long allowed = count(limit, frame, Long.MAX_VALUE, SqlError.BAD_LIMIT);
    if (allowed == 0) {
      return RowStream.NONE;
    }
    RowStream rows = input.open(frame, new Demand(LongMath.saturatedAdd(skipped, allowed), true));
    return new RowStream() {
      private long toSkip = skipped;
      private long left = allowed;

      @Override
      public @Nullable Batch next(int wanted) {
        while (toSkip > 0 && left > 0) {
          Batch dropped = rows.next((int) Math.min(toSkip, Batch.MAX_ROWS));
          toSkip -= dropped == null ? 0 : dropped.size();
          left = dropped == null ? 0 : left;
        }
        Batch batch = left == 0 ? null : rows.next((int) Math.min(left, wanted));
        left = batch == null ? 0 : left - batch.size();
        return batch;
      }
    };
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    long rows = LongMath.saturatedAdd(
        count(offset, frame, 0, SqlError.BAD_OFFSET),
        count(limit, frame, Long.MAX_VALUE, SqlError.BAD_LIMIT));
    return Operator.above("Limit", input.explain(frame, new Demand(rows, true), analyze));
  }

  private static Evaluator compile(@Nullable BoundExpression count) {
    return count == null ? frame -> null : ExpressionCompiler.WITHOUT_ROW.compile(count);
  }

  private static long count(Evaluator expression, Frame frame, long ifNull, SqlError ifNegative) {
    long count = expression.evaluate(frame) instanceof Long given ? given : ifNull;
    if (count < 0) {
      throw ifNegative.because("LIMIT and OFFSET cannot be negative");
    }
    return count;
  }
}
