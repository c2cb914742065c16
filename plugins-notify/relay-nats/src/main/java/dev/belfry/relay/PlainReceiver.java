package dev.belfry.relay;

import dev.belfry.api.Session;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Publishes other nodes' plain notifications here, and signals those that did not arrive. */
final class PlainReceiver implements Loop.Task {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(5);

  private final Link link;
  private final Peers peers = new Peers(System.nanoTime());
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
        signalGap(session, "plain: this node was not connected");
        peers.forgetSilences();
      }
      loop.working();
      Parts parts = new Parts();
      while (loop.goesOn() && Broker.isOpen(connection)) {
        Message message = subscription.nextMessage(Loop.TICK);
        if (message != null) {
          receive(session, parts, message);
        }
        // Behind a backlog there may be heartbeats.
        if (subscription.getPendingMessageCount() == 0 && peers.takeSilent(System.nanoTime())) {
          signalGap(session, "plain: another node has fallen silent");
        }
      }
    } finally {
      Broker.unsubscribe(connection, subscription);
    }
  }

  private void receive(Session session, Parts parts, Message message) throws IOException {
    try {
      parts.add(message.getData(), 0).ifPresent(batch -> deliver(session, batch));
    } catch (Parts.Unreadable e) {
      signalGap(session, "plain: a message could not be read");
    }
  }

  private void deliver(Session session, Batch batch) {
    long missed = peers.heard(batch, System.nanoTime());
    try (Delivery delivery = new Delivery(link, session)) {
      if (missed > 0) {
        delivery.signalGap("plain: at least %d notifications did not arrive".formatted(missed));
      }
      batch.entries().forEach(delivery::publish);
      delivery.commit();
    }
  }

  private void signalGap(Session session, String description) {
    try (Delivery delivery = new Delivery(link, session)) {
      delivery.signalGap(description);
      delivery.commit();
    }
  }
}
