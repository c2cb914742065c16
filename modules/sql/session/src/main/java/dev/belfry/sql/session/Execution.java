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
   * Gives up a suspended run, on any thread. What takes its place keeps no class of an extension,
   * and has what only the session's thread may close.
   */
  Execution abandon() {
    LeaseCount.releaseAll(leases);
    return new Execution(
        Outcome.of(""), List.of(), frame == null ? null : frame.abandon(), List.of());
  }

  /** Ends a run that has given all its rows. The types of an extension's values stay leased. */
  Execution withOnlyColumns() {
    if (frame != null) {
      frame.close();
    }
    boolean needsLeases = !columns.stream().map(ResultColumn::type).allMatch(DetachedType::isCore);
    if (!needsLeases) {
      LeaseCount.releaseAll(leases);
    }
    return new Execution(Outcome.of(""), columns, null, needsLeases ? leases : List.of());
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
