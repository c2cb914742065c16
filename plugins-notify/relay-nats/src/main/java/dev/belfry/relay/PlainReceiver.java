package dev.belfry.relay;

import dev.belfry.api.Session;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Publishes other nodes' plain notifications here, and signals those that did not arrive. */
final class PlainReceiver implements RetryLoop.Task {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(5);

  private final RelayedDatabase relayed;
  private final PlainGapDetector gapDetector = new PlainGapDetector(System.nanoTime());
  private boolean firstRun = true;

  PlainReceiver(RelayedDatabase relayed) {
    this.relayed = relayed;
  }

  @Override
  public void run(RetryLoop loop) throws IOException, TimeoutException, InterruptedException {
    boolean wasAway = !firstRun;
    firstRun = false;
    Connection connection = relayed.nats.connect();
    long subscribedNanos = System.nanoTime();
    Subscription subscription = connection.subscribe(relayed.plainSubject());
    try (Session session = relayed.openSession()) {
      connection.flush(SUBSCRIBE_TIMEOUT);
      relayed.nats.denials.checkSubscription(relayed.plainSubject(), subscribedNanos);
      if (wasAway) { // a sender may have come and gone meanwhile, so no count would tell
        signalGap(session, "plain: this node was not connected");
        gapDetector.forgetSilences();
      }
      loop.working();
      BatchParts parts = new BatchParts();
      while (loop.goesOn() && SharedConnection.isOpen(connection)) {
        Message message = subscription.nextMessage(RetryLoop.TICK);
        if (message != null) {
          receive(session, parts, message);
        }
        relayed.nats.denials.checkSubscription(relayed.plainSubject(), subscribedNanos);
        // Behind a backlog there may be heartbeats.
        if (subscription.getPendingMessageCount() == 0
            && gapDetector.takeSilent(System.nanoTime())) {
          signalGap(session, "plain: another node has fallen silent");
        }
      }
    } finally {
      SharedConnection.unsubscribe(connection, subscription);
    }
  }

  private void receive(Session session, BatchParts parts, Message message) throws IOException {
    try {
      parts.add(message.getData(), 0).ifPresent(batch -> deliver(session, batch));
    } catch (BatchParts.Unreadable e) {
      signalGap(session, "plain: a message could not be read");
    }
  }

  private void deliver(Session session, Batch batch) {
    long missed = gapDetector.heard(batch, System.nanoTime());
    try (InboundTransaction inbound = new InboundTransaction(relayed, session)) {
      if (missed > 0) {
        inbound.signalGap("plain: at least %d notifications did not arrive".formatted(missed));
      }
      batch.entries().forEach(inbound::publish);
      inbound.commit();
    }
  }

  private void signalGap(Session session, String description) {
    try (InboundTransaction inbound = new InboundTransaction(relayed, session)) {
      inbound.signalGap(description);
      inbound.commit();
    }
  }
}
