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
  private volatile boolean passed;

  ReadDeadline(Backend backend, int millis) {
    this.backend = backend;
    this.alarm = TIMER.scheduleWithFixedDelay(this, millis, REPEAT_MILLIS, MILLISECONDS);
  }

  @Override
  public void run() {
    passed = true;
    backend.cancel();
  }

  boolean hasPassed() {
    return passed;
  }

  @Override
  public void close() {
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
