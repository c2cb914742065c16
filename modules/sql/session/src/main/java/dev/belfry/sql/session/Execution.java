package dev.belfry.sql.session;

import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.expression.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a statement: what it gave, and what it holds until it is closed. */
record Execution(
    Outcome outcome, List<ResultColumn> columns, @Nullable Frame frame, List<LeaseCount> leases) {
  /** That of a statement without a plan, which holds nothing. */
  static Execution of(Outcome outcome, Query query) {
    return new Execution(outcome, query.columns(), null, List.of());
  }

  /** Call it once. */
  void close() {
    try {
      if (frame != null) {
        frame.close();
      }
    } finally {
      LeaseCount.releaseAll(leases);
    }
  }
}
