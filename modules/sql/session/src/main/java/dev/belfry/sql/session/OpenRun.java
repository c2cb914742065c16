package dev.belfry.sql.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.Violations;
import dev.belfry.sql.extension.InstalledExtensions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Execution} whose reader may pause. An extension that leaves during a pause does not
 * wait for ever, but takes the run with it. For the session's thread.
 */
final class OpenRun {
  /** Another thread may replace it, but only under the monitor and while {@link #suspended}. */
  private Execution execution;

  /** Written under the monitor, by the session's thread. */
  private boolean suspended;

  /** Written as {@link #execution} is. */
  private boolean abandoned;

  private InstalledExtensions.@Nullable Cache watcher;
  private long rowsRead;
  private boolean exhausted;
  private boolean closed;

  OpenRun(Execution execution) {
    this.execution = execution;
  }

  List<ResultColumn> columns() {
    return execution.columns();
  }

  Outcome outcome() {
    return execution.outcome();
  }

  long rowsRead() {
    return rowsRead;
  }

  boolean isExhausted() {
    return exhausted;
  }

  /** The next row, which lasts until the next call; null at the end. */
  @Nullable
  Object @Nullable [] next() {
    resume();
    @Nullable
    Object @Nullable [] row = exhausted ? null : execution.outcome().rows().next();
    exhausted = row == null;
    rowsRead += exhausted ? 0 : 1;
    return row;
  }

  /** Its failure as its user may see it. */
  BelfryException censored(BelfryException failure) {
    Frame frame = execution.frame();
    return closed || abandoned || frame == null ? failure : Violations.censored(failure, frame);
  }

  /** Ends a pause. Fails if an extension that it calls has given up waiting for it. */
  void resume() {
    endSuspension();
    if (abandoned) {
      throw new BelfryException(
          SqlState.PLUGIN_UNAVAILABLE,
          "an extension that this cursor calls left while it was open. Run the statement again.");
    }
  }

  void suspend() {
    if (closed || suspended) {
      return;
    }
    execution.suspend();
    if (!execution.leases().isEmpty()) {
      synchronized (this) {
        suspended = true;
      }
      if (watcher == null) {
        watcher = this::abandonIfOverdue;
        InstalledExtensions.watch(watcher);
      }
      abandonIfOverdue(); // The extension may have left before this was watching.
    }
  }

  /** Frees all but what the rows that were read need in order to be printed. */
  void keepOnlyColumns() {
    resume();
    execution = execution.withOnlyColumns();
  }

  void close() {
    if (!closed) {
      closed = true;
      exhausted = true;
      endSuspension();
      execution.close();
    }
  }

  private synchronized void abandonIfOverdue() {
    Execution idle = execution;
    if (suspended && idle.isOverdue()) {
      execution = idle.abandon();
      abandoned = true;
    }
  }

  private void endSuspension() {
    if (suspended) {
      synchronized (this) {
        suspended = false;
      }
    }
  }
}
