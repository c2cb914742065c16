package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Plan.Compute;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds computed values to each row. */
final class ComputeOperator implements Operator {
  private final Operator input;
  private final int inputWidth;
  private final Evaluator[] values;
  private final boolean isVolatile;

  ComputeOperator(Operator input, Compute step, ExpressionCompiler expressions) {
    this.input = input;
    inputWidth = expressions.layout().size();
    values = expressions.compileAll(step.expressions());
    isVolatile = step.expressions().stream().anyMatch(Expressions::isVolatile);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    RowStream rows = input.open(frame, demand);
    Batch batch = new Batch(inputWidth + values.length);
    return new RowStream() {
      /** Large values end a batch early, and the rest of the input's then waits here. */
      private @Nullable Batch source;

      private int row;

      @Override
      public @Nullable Batch next(int wanted) {
        if (source == null || row == source.size()) {
          source = rows.next(isVolatile ? 1 : wanted);
          row = 0;
        }
        batch.clear();
        long bytes = 0;
        while (source != null
            && row < source.size()
            && batch.size() < wanted
            && bytes < Batch.MAX_BYTES) {
          int offset = batch.add(source.values(), source.offsetOf(row), inputWidth) + inputWidth;
          source.focus(row++, frame);
          for (int i = 0; i < values.length; i++) {
            batch.values()[offset + i] = values[i].evaluate(frame);
          }
          bytes += frame.computedBytes();
        }
        return batch.orNull();
      }
    };
  }

  @Override
  public List<String> explain(Frame frame, Demand demand, boolean analyze) {
    return input.explain(frame, demand, analyze);
  }
}
