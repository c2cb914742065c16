package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.nats.client.JetStreamApiException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;

/** A thread that runs one task, and runs it again whenever it ends. */
final class RetryLoop {
  /** The longest that a task waits before it asks whether to go on. */
  static final Duration TICK = Duration.ofMillis(500);

  private static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

  /** Work that takes up where its last run ended, however that was. */
  interface Task {
    /**
     * Gets what must be in place when the relay has started, if that is possible without waiting.
     */
    default void prepare() {}

    void run(RetryLoop loop)
        throws IOException, JetStreamApiException, TimeoutException, InterruptedException;
  }

  private final String name;
  private final RelayStatus status;
  private final Task task;
  private final Thread thread;
  private final CountDownLatch stopping = new CountDownLatch(1);

  RetryLoop(String name, RelayStatus status, Task task) {
    this.name = name;
    this.status = status;
    this.task = task;
    thread = new Thread(this::repeat, "belfry-relay-" + name);
    thread.setDaemon(true);
  }

  void start() {
    task.prepare();
    thread.start();
  }

  boolean goesOn() {
    return stopping.getCount() > 0;
  }

  /** The task has got past whatever failed last time. */
  void working() {
    status.solved(name);
  }

  void pause() {
    boolean unused = Uninterruptibles.awaitUninterruptibly(stopping, TICK.toMillis(), MILLISECONDS);
  }

  void askToStop() {
    stopping.countDown();
  }

  void awaitEnd() {
    Uninterruptibles.joinUninterruptibly(thread, TIME_TO_STOP);
    while (thread.isAlive()) { // the client may swallow an interrupt
      thread.interrupt();
      Uninterruptibles.joinUninterruptibly(thread, TICK);
    }
  }

  private void repeat() {
    do {
      try {
        task.run(this);
      } catch (IOException
          | JetStreamApiException
          | TimeoutException
          | InterruptedException
          | RuntimeException
          | Error e) { // a thread that ended here would leave the relay looking healthy
        if (goesOn()) {
          status.failed(name, e);
          pause();
        }
      }
    } while (goesOn());
  }
}
