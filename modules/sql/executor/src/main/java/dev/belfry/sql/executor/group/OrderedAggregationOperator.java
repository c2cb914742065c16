package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the aggregates of groups whose rows come together, and so holds one group at a time. */
public final class OrderedAggregationOperator implements Operator {
  private final Operator input;
  private final Grouping grouping;
  private final List<SqlType> types;

  public OrderedAggregationOperator(Aggregation step, StepCompiler compiler) {
    input = compiler.compile(step.input());
    grouping = new Grouping(step, compiler.expressions(step.input().outputs()));
    types = Expressions.typesOf(step.outputs());
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    return RowStream.of(new Groups(frame.inner()), types, frame);
  }

  private final class Groups implements RowSource {
    /** Its row at hand is the first of the next group. */
    private final Frame frame;

    private final RowCursor rows;
    private final WorkMemory memory;
    private final Object[] states = new Object[grouping.accumulators.length];
    private final @Nullable Object[] keys = new Object[grouping.keys.length];
    private boolean hasRow;

    Groups(Frame frame) {
      this.frame = frame;
      this.rows = new RowCursor(input, frame, Demand.ALL);
      this.memory = new WorkMemory("grouping", frame);
      advance();
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      if (!hasRow) {
        return null;
      }
      memory.resize(0);
      @Nullable Object[] group = Arrays.copyOf(keys, types.size());
      Arrays.setAll(states, i -> grouping.accumulators[i].start(frame));
      do {
        long bytes = 0;
        for (int i = 0; i < states.length; i++) {
          bytes += grouping.accumulators[i].add(states[i], frame);
        }
        memory.take(bytes);
        advance();
      } while (hasRow && grouping.keyOrder.equal(keys, group));
      for (int i = 0; i < states.length; i++) {
        group[keys.length + i] = grouping.accumulators[i].result(states[i], frame);
      }
      return group;
    }

    private void advance() {
      hasRow = rows.next();
      for (int i = 0; hasRow && i < keys.length; i++) {
        keys[i] = grouping.keys[i].evaluate(frame);
      }
    }
  }
}
