package dev.belfry.sql.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.ResultRows;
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

  /** Lets go of the row that was read last, which nothing has reserved for. */
  void suspend() {
    outcome.rows().suspend();
    if (frame != null) {
      frame.leaveRow();
    }
  }

  /** Whether an extension that it calls has left without waiting for it. */
  boolean isOverdue() {
    return leases.stream().anyMatch(LeaseCount::isOverdue);
  }

  /**
   * Gives up a suspended run, on any thread. What takes its place fails when it is read, keeps no
   * class of an extension, and has what only the session's thread may close.
   */
  Execution abandon() {
    LeaseCount.releaseAll(leases);
    ResultRows lost = () -> {
      throw new BelfryException(
          SqlState.PLUGIN_UNAVAILABLE,
          "an extension that this cursor calls left while it was open. Run the statement again.");
    };
    return new Execution(
        Outcome.of("", lost), List.of(), frame == null ? null : frame.abandon(), List.of());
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
