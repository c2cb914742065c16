package dev.belfry.sql.plan;

import dev.belfry.api.Row;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the rows that one run of a statement writes, and keeps what RETURNING makes of them. */
final class Written {
  private final Projection returning;
  private final Frame frame;
  private final WorkMemory memory;
  private final List<Values> results = new ArrayList<>(0);
  private long count;

  Written(Projection returning, Frame frame) {
    this.returning = returning;
    this.frame = frame;
    this.memory = new WorkMemory("RETURNING", frame);
  }

  void add(Row row) {
    count++;
    if (!returning.columns.isEmpty()) {
      @Nullable Object[] values = returning.of(new TableRow(row), frame);
      memory.take(WorkMemory.sizeOf(values));
      results.add(Values.of(values));
    }
    frame.environment.checkStatement();
  }

  void addLoaded(long rows) {
    count += rows;
  }

  long count() {
    return count;
  }

  Outcome outcome(String command) {
    return Outcome.of(command + " " + count, Rows.of(results));
  }
}
