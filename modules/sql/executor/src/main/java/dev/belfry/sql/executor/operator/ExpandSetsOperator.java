package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.ExpandSets;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Repeats each row beside the rows of some functions, which stand in FROM or in a select list. */
public final class ExpandSetsOperator extends PipeOperator {
  private final int inputWidth;
  private final int width;
  private final List<SetFunction> functions;
  private final boolean hasOrdinality;
  private final boolean isVolatile;

  public ExpandSetsOperator(ExpandSets step, StepCompiler compiler) {
    super(step, compiler);
    ExpressionCompiler expressions = compiler.expressions(step.input().outputs());
    inputWidth = expressions.layout().size();
    width = step.outputs().size();
    functions =
        Expressions.map(step.functions().calls(), call -> new SetFunction(call, expressions));
    hasOrdinality = step.functions().ordinality() != null;
    isVolatile = step.expressions().stream().anyMatch(Expressions::isVolatile);
  }

  @Override
  Demand needed(Demand demand) {
    return demand.roughly();
  }

  @Override
  RowStream pipe(RowStream input, Frame frame) {
    RowCursor rows = new RowCursor(isVolatile ? wanted -> input.next(1) : input, frame);
    Batch batch = new Batch(width);
    return RowStream.inTurn(
        () -> rows.next() ? expand(frame.copyRow(inputWidth), batch, frame.inner()) : null);
  }

  /** It closes the frame after the last row. */
  private RowStream expand(@Nullable Object[] row, Batch batch, Frame frame) {
    frame.at(row, 0);
    List<Iterator<?>> items = Expressions.map(functions, function -> function.start(frame));
    frame.keepComputed();
    long[] number = {0};
    return wanted -> {
      frame.checkStatement();
      batch.clear();
      for (long bytes = 0; batch.size() < (isVolatile ? 1 : wanted) && bytes < Batch.MAX_BYTES; ) {
        int offset = batch.add(row, 0, inputWidth) + inputWidth;
        boolean hasItem = false;
        for (int i = 0; i < items.size(); i++) {
          SetFunction function = functions.get(i);
          long added = function.readNext(items.get(i), batch.values(), offset, frame);
          hasItem |= added >= 0;
          bytes += added;
          offset += function.width();
        }
        if (!hasItem) {
          batch.removeLast();
          break;
        } else if (hasOrdinality) {
          batch.values()[offset] = ++number[0];
        }
      }
      if (batch.size() == 0) {
        frame.close();
      }
      return batch.orNull();
    };
  }
}
