package dev.belfry.jdbc.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Stops the statement that a reader is running, once that reader's time is up. */
final class ReadDeadline implements Runnable, AutoCloseable {
  /** A cancel is lost if it comes before its statement, and a routine may catch it. */
  private static final long REPEAT_MILLIS = 100;

  /** Has a thread only while deadlines are being set. */
  private static final ScheduledThreadPoolExecutor TIMER = newTimer();

  private final Backend backend;
  private final Future<?> alarm;

  // Guarded by the monitor, so that an alarm that comes too late cannot stop the next statement.
  private boolean passed;
  private boolean closed;

  ReadDeadline(Backend backend, int millis) {
    this.backend = backend;
    this.alarm = TIMER.scheduleWithFixedDelay(this, millis, REPEAT_MILLIS, MILLISECONDS);
  }

  @Override
  public synchronized void run() {
    if (!closed) {
      passed = true;
      backend.cancel();
    }
  }

  /** Final once it is closed. */
  synchronized boolean hasPassed() {
    return passed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    alarm.cancel(false);
  }

  private static ScheduledThreadPoolExecutor newTimer() {
    ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, task -> {
      Thread thread = new Thread(task, "belfry-jdbc-timeout");
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      return thread;
    });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }
}
