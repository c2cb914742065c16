package dev.belfry.sql.live.step;

import com.google.common.collect.ObjectArrays;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.ResultRows;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.spill.WorkMemory;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subscription's way through the steps, on one snapshot. */
final class Pass implements AutoCloseable {

  private static final int ROWS_PER_CHECK = 256;

  final Memory memory;
  final List<TableChange> changes;

  /** How often a group has had to read its best values again. */
  int refills;

  private final SessionEnvironment environment;
  private final @Nullable Object[] values;
  private final Frame frame;
  private final WorkMemory borrowed;
  private int rows;

  Pass(
      SessionEnvironment environment,
      @Nullable Object[] values,
      Memory memory,
      List<TableChange> changes) {
    this.environment = environment;
    this.values = values;
    this.memory = memory;
    this.changes = changes;
    this.frame = new Frame(environment, values);
    this.borrowed = new WorkMemory("the changes of a live query", frame);
  }

  /** Makes a row the one at hand. Every loop comes through here, so it also obeys a cancel. */
  Frame at(@Nullable Object[] row) {
    if (++rows % ROWS_PER_CHECK == 0) {
      frame.checkStatement();
    }
    return frame.at(row, 0);
  }

  /** Reserves until the pass ends. */
  void borrow(long bytes) {
    borrowed.take(bytes);
  }

  /** Runs a plan whose parameters are the subscription's, and then some more. */
  void run(Executable plan, @Nullable Object[] more, Consumer<@Nullable Object[]> results) {
    try (Frame own = new Frame(environment, ObjectArrays.concat(values, more, Object.class))) {
      ResultRows found = plan.run(own).rows();
      for (@Nullable Object[] row = found.next(); row != null; row = found.next()) {
        results.accept(row.clone());
      }
    }
  }

  @Override
  public void close() {
    frame.close();
  }
}
