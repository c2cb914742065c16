package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.RowSet;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Project;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * WITH RECURSIVE. Each round reads the rows of the one before, and only as far as its own are read.
 */
public final class RecursionOperator implements Operator {
  private final Recursion plan;
  private final Operator anchor;
  private final Operator step;
  private final List<SqlType> types;

  public RecursionOperator(Recursion plan, StepCompiler compiler) {
    this.plan = plan;
    anchor = compiler.compile(plan.anchor());
    step = compiler.compileRepeated(Project.of(plan.step().plan(), plan.step().columns()));
    types = Expressions.typesOf(plan.outputs());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    RowBuffer[] buffers = {
      new RowBuffer("a recursion", types, frame), new RowBuffer("a recursion", types, frame)
    };
    Rounds rounds = new Rounds(frame);
    int[] round = {0};
    RowStream all = RowStream.inTurn(() -> {
      RowBuffer newest = buffers[round[0] & 1];
      if (round[0]++ == 0) {
        return anchor.open(rounds.next(), Demand.ALL);
      } else if (newest.size() == 0) {
        return null;
      }
      Frame inner = rounds.next();
      buffers[round[0] & 1].clear();
      inner.hold(plan.id(), (CteDefinitions.HeldRows)
          reader -> RowStream.of(newest.rows(reader), types, reader));
      return step.open(inner, Demand.ALL);
    });
    RowSet seen = plan.distinct() ? new RowSet(types, frame) : null;
    return all.keeping(
        at -> {
          @Nullable Object[] row = at.copyRow(types.size());
          boolean isNew = seen == null || seen.add(row);
          if (isNew) {
            buffers[round[0] & 1].add(row);
          }
          return isNew;
        },
        false,
        frame);
  }
}
