package dev.belfry.relay;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.cache.CacheBuilder;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Publishes other nodes' plain notifications here, and signals those that did not arrive. */
final class PlainReceiver implements Loop.Task {
  private static final int MAX_SENDERS = 10_000;
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(5);

  private final Link link;
  private final long startNanos = System.nanoTime();

  /** By sender, how many notifications it had sent by its last batch. */
  private final Map<Long, Long> counts =
      CacheBuilder.newBuilder().maximumSize(MAX_SENDERS).<Long, Long>build().asMap();

  private boolean firstRun = true;

  PlainReceiver(Link link) {
    this.link = link;
  }

  @Override
  public void run(Loop loop) throws IOException, TimeoutException, InterruptedException {
    boolean wasAway = !firstRun;
    firstRun = false;
    Connection connection = link.broker.connect();
    Subscription subscription = connection.subscribe(link.plainSubject());
    try (Session session = link.openSession()) {
      connection.flush(SUBSCRIBE_TIMEOUT);
      if (wasAway) { // a sender may have come and gone meanwhile, so no count would tell
        session.write(tx -> link.signalGap(tx, "plain: this node was not connected"));
      }
      loop.working();
      Parts parts = new Parts();
      while (loop.goesOn() && Broker.isOpen(connection)) {
        Message message = subscription.nextMessage(Loop.TICK);
        if (message != null) {
          receive(session, parts, message);
        }
      }
    } finally {
      Broker.unsubscribe(connection, subscription);
    }
  }

  private void receive(Session session, Parts parts, Message message) throws IOException {
    try {
      Optional<Batch> batch = parts.add(message.getData(), 0);
      batch.ifPresent(whole -> session.write(tx -> deliver(tx, whole)));
    } catch (Parts.Unreadable e) {
      session.write(tx -> link.signalGap(tx, "plain: a message could not be read"));
    }
  }

  private void deliver(WriteTransaction transaction, Batch batch) {
    Long known = counts.put(batch.sender(), batch.through());
    // What an older sender sent before this node came was never meant for it.
    boolean younger = batch.ageMillis() < NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    long missed = batch.after() - (known != null ? known : younger ? 0 : batch.after());
    if (missed > 0) {
      link.signalGap(
          transaction, "plain: at least %d notifications did not arrive".formatted(missed));
    }
    for (Batch.Entry entry : batch.entries()) {
      link.progress.received.add(link.deliver(transaction, entry) ? 1 : 0);
    }
  }
}
