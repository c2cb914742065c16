package dev.belfry.engine.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatementScope;
import dev.belfry.scan.ScanControl;

/**
 * Decides when a statement must stop. It compares its session's count of cancels with the count at
 * its start, or at that of its request, so a cancel that arrives between those is harmless and
 * nothing needs resetting.
 */
final class Statement implements ScanControl, StatementScope {
  private final EngineSession session;
  private final int cancelsAtStart;
  private final long timeoutNanos;
  private final long startNanos;

  Statement(EngineSession session) {
    this.session = session;
    this.cancelsAtStart = session.settledCancels();
    this.timeoutNanos = session.options().statementTimeoutNanos();
    this.startNanos = timeoutNanos == 0 ? 0 : System.nanoTime();
  }

  @Override
  public void check() {
    // A cursor that is read on in a later scope, as a portal is, answers to that scope.
    Statement scope = session.scope();
    (scope == null ? this : scope).remainingNanos();
  }

  @Override
  public BelfryException explain(BelfryException failure) {
    return session.explain(failure);
  }

  /** The time left. Fails if the statement must stop. */
  long remainingNanos() {
    session.checkOpen();
    long remaining = checkCancelAndTimeout();
    if (Thread.currentThread().isInterrupted()) {
      throw new BelfryException(SqlState.CANCELLED, "the statement was interrupted");
    }
    return remaining;
  }

  /** The same for a commit, which outlasts an interrupt and its session's close. */
  long checkCancelAndTimeout() {
    if (session.cancels() != cancelsAtStart) {
      throw cancelled();
    }
    if (timeoutNanos == 0) {
      return Long.MAX_VALUE;
    }
    long remaining = timeoutNanos - (System.nanoTime() - startNanos);
    if (remaining <= 0) {
      throw new BelfryException(
          SqlState.CANCELLED,
          "the statement was cancelled at its time-out of %d ms"
              .formatted(NANOSECONDS.toMillis(timeoutNanos)));
    }
    return remaining;
  }

  /** In PostgreSQL's words, which scripts look for. */
  static BelfryException cancelled() {
    return new BelfryException(SqlState.CANCELLED, "canceling statement due to user request");
  }

  @Override
  public Reservation reserve(String purpose) {
    return session.reserve(purpose);
  }

  @Override
  public int forcedWorkers() {
    return session.options().scanWorkers();
  }

  @Override
  public void filtering(Runnable work) {
    FilterGuard.run(session, work);
  }

  @Override
  public void close() {
    session.endScope(this);
  }
}
