package dev.belfry.sql.executor.group;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Computes the aggregates of groups whose rows come together, and so holds only those of one batch.
 */
public final class OrderedAggregationOperator implements Operator {
  private final Operator input;
  private final Grouping grouping;
  private final List<SqlType> types;

  /** Whether a state may grow, so that each group must be given out before the next is added to. */
  private final boolean holdsOne;

  public OrderedAggregationOperator(Aggregation step, StepCompiler compiler) {
    input = compiler.compile(step.input());
    grouping = new Grouping(step, false, compiler.expressions(step.input().outputs()));
    types = Expressions.typesOf(step.outputs());
    holdsOne = !Arrays.stream(grouping.accumulators).allMatch(Accumulator::takesBatches);
  }

  @Override
  public RowStream open(Frame frame, Demand demand) {
    return RowStream.of(new Groups(frame.inner()), types, frame);
  }

  private final class Groups implements RowSource {
    private final Frame frame;
    private final RowStream rows;
    private final WorkMemory memory;
    private final Queue<@Nullable Object[]> ended = new ArrayDeque<>();

    /** The last one, which further rows may be added to. */
    private @Nullable Object @Nullable [] open;

    private @Nullable Batch batch;
    private int row;

    /** It starts small, since the reader may want only the first groups. */
    private int wanted = 1;

    Groups(Frame frame) {
      this.frame = frame;
      this.rows = input.open(frame, Demand.ALL);
      this.memory = new WorkMemory("grouping", frame);
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (ended.isEmpty()) {
        if (batch == null || row == batch.size()) {
          batch = rows.next(wanted);
          row = 0;
          wanted = Math.min(2 * wanted, grouping.batchRows);
        }
        if (batch != null) {
          addSome(batch);
        } else if (open != null) {
          end(open);
        } else {
          return null;
        }
      }
      return finish(ended.remove());
    }

    private void addSome(Batch source) {
      if (open == null) {
        memory.resize(0);
      }
      int first = row;
      List<@Nullable Object[]> ofRows = new ArrayList<>(holdsOne ? 1 : source.size());
      @Nullable Object[] keys = new Object[grouping.keys.length];
      for (; row < source.size(); row++) {
        boolean mayDiffer = grouping.readKeys(keys, source.focus(row, frame)) || row == first;
        if (open != null && mayDiffer && !grouping.keyOrder.equal(keys, open)) {
          end(open);
          if (holdsOne) {
            break;
          }
        }
        if (open == null) {
          open = grouping.start(keys, 0, frame);
        }
        ofRows.add(open);
      }
      memory.take(
          grouping.addAll(ofRows.toArray(new Object[0][]), source.slice(first, row), frame));
    }

    private void end(@Nullable Object[] group) {
      ended.add(group);
      open = null;
    }

    private @Nullable Object[] finish(@Nullable Object[] group) {
      frame.leaveRow();
      for (int i = 0; i < grouping.accumulators.length; i++) {
        group[grouping.keys.length + i] =
            grouping.accumulators[i].result(grouping.stateIn(group, i), frame);
      }
      return group;
    }
  }
}
