package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import io.nats.client.Connection;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends plain notifications through core NATS. It numbers those that it must drop too, so that
 * receivers see the gap, and it never stops reading, so that it holds no space in the queue.
 */
final class PlainSender implements RetryLoop.Task {
  /** An empty batch this often shows a gap that no notification follows. */
  private static final long HEARTBEAT_NANOS = Duration.ofSeconds(2).toNanos();

  /** Waiting for the server after this much bounds what the client buffers. */
  private static final int MAX_UNCONFIRMED_BYTES = 4 << 20;

  private static final int MAX_UNCONFIRMED_MESSAGES = 1000;
  private static final Duration CONFIRM_TIMEOUT = Duration.ofSeconds(2);

  private final RelayedDatabase relayed;
  private final long id = new SecureRandom().nextLong();
  private final long startNanos = System.nanoTime();
  private @Nullable Session prepared;
  private long count;
  private long lastSentNanos = startNanos;
  private long unconfirmedBytes;
  private int unconfirmedMessages;

  /** A connection that has failed to confirm, which is not waited for again until a heartbeat. */
  private @Nullable Connection stalled;

  PlainSender(RelayedDatabase relayed) {
    this.relayed = relayed;
  }

  /** Listening before the relay has started lets no commit after that slip by. */
  @Override
  public void prepare() {
    try {
      prepared = listen();
    } catch (BelfryException e) {
      // The first run meets the same failure, and reports it.
    }
  }

  @Override
  public void run(RetryLoop loop) throws IOException, InterruptedException {
    try (Session session = prepared != null ? prepared : listen()) {
      prepared = null;
      loop.working();
      relayed.nats.awaitFirstTry(CONFIRM_TIMEOUT);
      List<Notification> polled;
      do {
        polled = session.listener().poll(loop.goesOn() ? RetryLoop.TICK : Duration.ZERO);
        send(polled);
        if (Thread.interrupted()) { // a poll that finds something does not look
          throw new InterruptedException();
        }
      } while (loop.goesOn() || !polled.isEmpty());
      Connection connection = relayed.nats.current();
      if (connection != null && publish(connection, Batch.last(id, count, ageMillis()))) {
        confirm(connection);
      }
    } catch (BelfryException e) {
      count += count > 0 ? 1 : 0; // the listener has missed some number, which shows as a gap
      throw e;
    }
  }

  private Session listen() {
    Session session = relayed.openSession();
    try {
      session.write(relayed.shared::listen);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void send(List<Notification> polled) throws IOException, InterruptedException {
    long after = count;
    List<Batch.Entry> entries = new ArrayList<>();
    for (Notification each : polled) {
      if (!relayed.isOutbound(each)) {
        continue;
      }
      if (each.isRetained()) {
        relayed.busyRetainedChannels.add(each.channel());
      } else {
        entries.add(new Batch.Entry(++count, each.channel(), each.payloadBytes()));
      }
    }
    boolean heartbeatDue = System.nanoTime() - lastSentNanos >= HEARTBEAT_NANOS;
    if (entries.isEmpty() && !heartbeatDue) {
      return;
    }
    Connection connection = relayed.nats.current();
    Batch batch = new Batch(id, after, count, 0, ageMillis(), entries);
    boolean sent = connection != null
        && (connection != stalled || heartbeatDue)
        && publish(connection, batch)
        && !relayed.nats.denials.deniesPublishing(relayed.plainSubject());
    (sent ? relayed.status.sent : relayed.status.dropped).add(entries.size());
  }

  private long ageMillis() {
    return NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  private boolean publish(Connection connection, Batch batch)
      throws IOException, InterruptedException {
    try {
      if ((unconfirmedBytes > MAX_UNCONFIRMED_BYTES
              || unconfirmedMessages > MAX_UNCONFIRMED_MESSAGES)
          && !confirm(connection)) {
        return false;
      }
      for (BatchParts.Part part : BatchParts.of(batch, connection)) {
        connection.publish(relayed.plainSubject(), part.bytes());
        unconfirmedBytes += part.bytes().length;
        unconfirmedMessages++;
      }
      return true;
    } catch (IllegalStateException closedMeanwhile) {
      return false;
    } finally {
      lastSentNanos = System.nanoTime();
    }
  }

  private boolean confirm(Connection connection) throws InterruptedException {
    try {
      connection.flush(CONFIRM_TIMEOUT);
      unconfirmedBytes = 0;
      unconfirmedMessages = 0;
      stalled = null;
      return true;
    } catch (TimeoutException e) {
      stalled = connection;
      return false;
    }
  }
}
