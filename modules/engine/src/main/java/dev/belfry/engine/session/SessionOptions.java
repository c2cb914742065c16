package dev.belfry.engine.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.time.Duration;
import java.util.List;

/** What each session starts with, and may then change for itself. A time-out of 0 is none. */
public record SessionOptions(
    long lockTimeoutNanos, long statementTimeoutNanos, boolean synchronousCommit, int scanWorkers) {
  private static final Setting<Duration> LOCK_TIMEOUT =
      Setting.duration("belfry.lock_timeout", "0", "The longest wait for a lock; 0 is no limit.");
  private static final Setting<Duration> STATEMENT_TIMEOUT = Setting.duration(
      "belfry.statement_timeout", "0", "The longest time for a statement; 0 is no limit.");
  private static final Setting<Boolean> SYNCHRONOUS_COMMIT = Setting.flag(
      "belfry.synchronous_commit",
      true,
      "Whether a commit waits for its flush. If off, a crash may lose the newest commits.");
  private static final Setting<Integer> SCAN_WORKERS = Setting.integer(
      "belfry.scan_workers",
      0,
      0,
      1024,
      "The workers forced on every scan; with 0 each scan's size decides.");

  public static final List<Setting<?>> SETTINGS =
      List.of(LOCK_TIMEOUT, STATEMENT_TIMEOUT, SYNCHRONOUS_COMMIT, SCAN_WORKERS);

  public static SessionOptions of(Settings settings) {
    return new SessionOptions(
        nanosOf(settings.get(LOCK_TIMEOUT)),
        nanosOf(settings.get(STATEMENT_TIMEOUT)),
        settings.get(SYNCHRONOUS_COMMIT),
        settings.get(SCAN_WORKERS));
  }

  SessionOptions withLockTimeout(Duration timeout) {
    return new SessionOptions(
        nanosOf(timeout), statementTimeoutNanos, synchronousCommit, scanWorkers);
  }

  SessionOptions withStatementTimeout(Duration timeout) {
    return new SessionOptions(lockTimeoutNanos, nanosOf(timeout), synchronousCommit, scanWorkers);
  }

  SessionOptions withSynchronousCommit(boolean synchronous) {
    return new SessionOptions(lockTimeoutNanos, statementTimeoutNanos, synchronous, scanWorkers);
  }

  SessionOptions withScanWorkers(int workers) {
    int checked = SCAN_WORKERS.parse(Integer.toString(workers));
    return new SessionOptions(lockTimeoutNanos, statementTimeoutNanos, synchronousCommit, checked);
  }

  private static long nanosOf(Duration timeout) {
    if (timeout.isNegative()) {
      throw new BelfryException(SqlState.INVALID_PARAMETER, "a time-out cannot be " + timeout);
    }
    return NANOSECONDS.convert(timeout);
  }
}
