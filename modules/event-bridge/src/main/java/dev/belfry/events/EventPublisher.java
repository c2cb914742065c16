package dev.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.osgi.service.event.Event;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits events as notifications, in the order in which they came. Thread-safe.
 *
 * <p>A commit can wait for a disk or a plugin, and Felix drops for good a handler that takes over
 * five seconds. So the commit has a thread of its own, and the handler waits for it only briefly.
 * That wait keeps a synchronous event synchronous as a rule, and senders from outrunning the disk.
 */
final class EventPublisher {
  private static final Logger LOG = LoggerFactory.getLogger(EventBridge.class);
  private static final long HANDLER_WAIT_MILLIS = 1000;
  private static final long STOP_MILLIS = 5000;
  private static final long RETRY_MILLIS = 100;
  private static final int MAX_WAITING_BYTES = 64 << 20;
  private static final int BYTES_PER_EVENT = 256;

  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
  private final ExecutorService committer = Executors.newSingleThreadExecutor(work -> {
    Thread thread = new Thread(work, "belfry-event-bridge-in");
    thread.setDaemon(true);
    return thread;
  });

  void publish(Database database, Event event) {
    if (!(event.getProperty("channel") instanceof String channel)) {
      refuse("it has no text named \"channel\"");
      return;
    }
    Object given = event.getProperty("payload");
    byte[] payload = given instanceof byte[] bytes
        ? bytes.clone()
        : Objects.toString(given, "").getBytes(UTF_8);
    int size = Math.min(payload.length, MAX_WAITING_BYTES) + BYTES_PER_EVENT;
    if (!room.tryAcquire(size)) {
      refuse(
          "those that wait for their commit would pass %d MiB".formatted(MAX_WAITING_BYTES >> 20));
      return;
    }
    CountDownLatch done = new CountDownLatch(1);
    try {
      committer.execute(() -> {
        try {
          commit(database, channel, payload);
        } finally {
          room.release(size);
          done.countDown();
        }
      });
      var unused = done.await(HANDLER_WAIT_MILLIS, MILLISECONDS);
    } catch (RejectedExecutionException e) {
      refuse("the bridge has stopped");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Gives the waiting events a moment to commit. */
  void stop() {
    committer.shutdown();
    try {
      if (!committer.awaitTermination(STOP_MILLIS, MILLISECONDS)) {
        LOG.warn(
            "the bridge stops with {} events unpublished",
            committer.shutdownNow().size());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void commit(Database database, String channel, byte[] payload) {
    while (true) {
      try {
        database.write(tx -> tx.publish(channel, payload));
        return;
      } catch (BelfryException e) {
        if (!e.isRetryable() || Thread.currentThread().isInterrupted()) {
          refuse(String.valueOf(e.getMessage()));
          return;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(RETRY_MILLIS));
      }
    }
  }

  private static void refuse(String reason) {
    LOG.warn("an event was not published: {}", reason);
  }
}
