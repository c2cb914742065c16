package dev.belfry.sql.executor.explain;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.Operator;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.plan.Plan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** How often each step of a plan was started in one run, and how many rows it gave in all. */
public final class StepCounts {
  record Count(LongAdder loops, LongAdder rows) {}

  private final IdentityHashMap<Plan, Count> counts = new IdentityHashMap<>();

  /** An operator that counts for a step. */
  public Operator around(Plan step, Operator operator) {
    return counting(operator, of(step));
  }

  private static Operator counting(Operator operator, Count count) {
    return new Operator() {
      @Override
      public RowStream open(Frame frame, Demand demand) {
        count.loops.increment();
        return counted(operator.open(frame, demand), count);
      }

      @Override
      public Operator narrowed(Variable column, List<@Nullable Object> values) {
        return counting(operator.narrowed(column, values), count);
      }

      @Override
      public void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
        count.loops.increment();
        operator.readInParts(frame, (rows, part) -> reader.accept(counted(rows, count), part));
      }
    };
  }

  /** Null for a step that has no operator of its own. */
  @Nullable
  Count find(Plan step) {
    return counts.get(step);
  }

  private Count of(Plan step) {
    return counts.computeIfAbsent(step, key -> new Count(new LongAdder(), new LongAdder()));
  }

  private static RowStream counted(RowStream rows, Count count) {
    return wanted -> {
      Batch batch = rows.next(wanted);
      count.rows.add(batch == null ? 0 : batch.size());
      return batch;
    };
  }
}
