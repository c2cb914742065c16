package dev.belfry.sql.executor.operator;

import com.google.common.math.LongMath;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Limit;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LIMIT and OFFSET. It asks for no row beyond them, except to see whether that is a tie. */
public final class LimitOperator implements Operator {
  private final Operator input;
  private final Evaluator limit;
  private final Evaluator offset;
  private final Evaluator[] ties;
  private final List<SqlType> tieTypes;

  public LimitOperator(Limit step, StepCompiler compiler) {
    ExpressionCompiler expressions = compiler.expressions(step.outputs());
    input = compiler.compile(step.input());
    limit = step.limit() == null ? frame -> null : expressions.compile(step.limit());
    offset = step.offset() == null ? frame -> null : expressions.compile(step.offset());
    ties = expressions.compileAll(step.ties());
    tieTypes = Expressions.typesOf(step.ties());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    long skipped = count(offset, frame, 0, SqlError.BAD_OFFSET);
    long allowed = count(limit, frame, Long.MAX_VALUE, SqlError.BAD_LIMIT);
    if (allowed == 0) {
      return RowStream.NONE;
    }
    RowStream rows =
        input.open(frame, new Demand(LongMath.saturatedAdd(skipped, allowed), ties.length == 0));
    KeyChanges changes = new KeyChanges(tieTypes);
    return new RowStream() {
      private long toSkip = skipped;
      private long left = allowed;
      private boolean mayTie;

      @Override
      public @Nullable Batch next(int wanted) {
        while (toSkip > 0 && left > 0) {
          Batch dropped = rows.next((int) Math.min(toSkip, Batch.MAX_ROWS));
          toSkip -= dropped == null ? 0 : dropped.size();
          left = dropped == null ? 0 : left;
        }
        if (left == 0) {
          Batch beyond = mayTie ? rows.next(1) : null;
          mayTie = beyond != null && !endsWithNewKeys(beyond);
          return mayTie ? beyond : null;
        }
        Batch batch = rows.next((int) Math.min(left, wanted));
        left = batch == null ? 0 : left - batch.size();
        mayTie = batch != null && left == 0 && ties.length > 0 && endsWithNewKeys(batch);
        return batch;
      }

      private boolean endsWithNewKeys(Batch batch) {
        return changes.test(Evaluator.evaluateAll(ties, batch.focus(batch.size() - 1, frame)));
      }
    };
  }

  private static long count(Evaluator expression, Frame frame, long ifNull, SqlError ifNegative) {
    long count = expression.evaluate(frame) instanceof Long given ? given : ifNull;
    if (count < 0) {
      throw ifNegative.because("LIMIT and OFFSET cannot be negative");
    }
    return count;
  }
}
