package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Compute;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Project;
import org.jspecify.annotations.Nullable;

/** Makes each row of some of the input's values, and then of computed ones. */
public final class ComputeOperator extends PipeOperator {
  private final int keptWidth;
  private final Evaluator[] values;
  private final boolean isVolatile;

  /** A {@link Compute} or a {@link Project}. */
  public ComputeOperator(Plan.Unary step, StepCompiler compiler) {
    super(step, compiler);
    keptWidth = step instanceof Compute ? step.input().outputs().size() : 0;
    values = compiler.expressions(step.input().outputs()).compileAll(step.expressions());
    isVolatile = step.expressions().stream().anyMatch(Expressions::isVolatile);
  }

  @Override
  RowStream pipe(RowStream rows, Frame frame) {
    Batch batch = new Batch(keptWidth + values.length);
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
          int offset = batch.add(source.values(), source.offsetOf(row), keptWidth) + keptWidth;
          source.focus(row++, frame);
          for (int i = 0; i < values.length; i++) {
            batch.values()[offset + i] = Evaluator.valueOf(values[i], frame);
          }
          bytes += frame.computedBytes();
        }
        return batch.orNull();
      }
    };
  }
}
