package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamSubscription;
import io.nats.client.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Publishes the stream's notifications here, in the transactions that store how far it has read.
 */
final class RetainedReceiver implements Loop.Task {
  private static final Bookmark STREAM = Bookmark.external("relay.stream");

  /** Where to start reading; before {@link #READ} while a batch lacks parts. */
  private static final Bookmark RESUME = Bookmark.external("relay.resume");

  private static final Bookmark READ = Bookmark.external("relay.read");

  /** The sequence after which this node began to read. It has a claim to nothing earlier. */
  private static final Bookmark JOINED = Bookmark.external("relay.joined");

  /** The stamp of the message at {@link #READ}. */
  private static final Bookmark STAMP = Bookmark.external("relay.stamp");

  private static final String DISCARDED =
      "retained: the stream no longer has what this node had not read";

  /** Messages that have piled up share a commit, up to this size. */
  private static final int COMMIT_BYTES = 1 << 20;

  /** How often it asks whether the stream is still as it thinks. */
  private static final long CHECK_NANOS = Duration.ofSeconds(5).toNanos();

  private final Link link;
  private final Journal journal;
  private Parts parts = new Parts();
  private long read;

  RetainedReceiver(Link link, Journal journal) {
    this.link = link;
    this.journal = journal;
  }

  @Override
  public void run(Loop loop) throws IOException, JetStreamApiException, InterruptedException {
    Connection connection = link.broker.connect();
    try (Session session = link.openSession()) {
      if (!connection.getServerInfo().isJetStreamAvailable()
          && link.retained(session.database().channels()).isEmpty()) {
        loop.working(); // nothing here needs it
        loop.pause();
        return;
      }
      Journal.State stream = journal.open(connection);
      parts = new Parts();
      long resume = load(session, connection, stream);
      JetStreamSubscription subscription = journal.readAfter(connection, resume);
      try {
        follow(loop, session, connection, subscription, stream.identity());
      } finally {
        Broker.unsubscribe(connection, subscription);
      }
    }
  }

  /** Returns the sequence after which to read. */
  private long load(Session session, Connection connection, Journal.State stream)
      throws IOException, JetStreamApiException {
    OptionalLong known = session.read(tx -> tx.position(STREAM));
    OptionalLong stamp = session.read(tx -> tx.position(STAMP));
    long resume = session.read(tx -> tx.position(RESUME)).orElse(0);
    read = session.read(tx -> tx.position(READ)).orElse(0);
    long gone = Math.max(0, stream.firstSequence() - 1);
    boolean same =
        known.equals(OptionalLong.of(stream.identity())) && read <= stream.lastSequence();
    if (same && stamp.isPresent()) {
      same = journal.stampAt(connection, read).orElse(stamp.getAsLong()) == stamp.getAsLong();
    }
    if (same && resume >= gone) {
      return resume;
    }
    try (Delivery delivery = new Delivery(link, session)) {
      if (known.isPresent()) {
        delivery.signalGap(
            same ? DISCARDED : "retained: the stream has been replaced, or has lost its end");
      }
      read = gone;
      delivery.transaction.setPosition(STREAM, stream.identity());
      delivery.transaction.setPosition(JOINED, gone);
      delivery.transaction.removePosition(STAMP);
      storePlace(delivery.transaction, read);
      delivery.commit();
    }
    return read;
  }

  private void follow(
      Loop loop,
      Session session,
      Connection connection,
      JetStreamSubscription subscription,
      long identity)
      throws IOException, JetStreamApiException, InterruptedException {
    long checkedNanos = System.nanoTime();
    boolean quiet = true;
    while (loop.goesOn() && Broker.isOpen(connection)) {
      List<Message> messages = poll(subscription);
      if (!messages.isEmpty()) {
        receive(session, messages);
        quiet = false;
      }
      // Also while messages come, since the client would follow a successor of the stream unasked.
      if (System.nanoTime() - checkedNanos > CHECK_NANOS) {
        Journal.State now = journal.open(connection);
        if (now.identity() != identity || (quiet && now.lastSequence() != read)) {
          return;
        }
        checkedNanos = System.nanoTime();
        quiet = true;
      }
      loop.working();
    }
  }

  private static List<Message> poll(JetStreamSubscription subscription)
      throws InterruptedException {
    List<Message> messages = new ArrayList<>();
    int bytes = 0;
    Message message = subscription.nextMessage(Loop.TICK);
    while (message != null) {
      messages.add(message);
      bytes += message.getData().length;
      boolean more = bytes < COMMIT_BYTES && subscription.getPendingMessageCount() > 0;
      message = more ? subscription.nextMessage(Duration.ofMillis(1)) : null;
    }
    return messages;
  }

  private void receive(Session session, List<Message> messages) throws IOException {
    try (Delivery delivery = new Delivery(link, session)) {
      for (Message message : messages) {
        long sequence = message.metaData().streamSequence();
        if (sequence > read + 1) {
          delivery.signalGap(DISCARDED);
        }
        try {
          parts.add(message.getData(), sequence).ifPresent(batch -> deliver(delivery, batch));
        } catch (Parts.Unreadable e) {
          if (sequence > read) {
            delivery.signalGap("retained: message %d could not be read".formatted(sequence));
          }
        }
        read = Math.max(read, sequence);
      }
      var last = messages.get(messages.size() - 1).metaData();
      if (last.streamSequence() == read) {
        delivery.transaction.setPosition(STAMP, Journal.stampOf(last.timestamp()));
      }
      storePlace(delivery.transaction, last.streamSequence());
      delivery.commit();
    }
  }

  private static void deliver(Delivery delivery, Batch batch) {
    Bookmark mark = Journal.seenFrom(batch.sender());
    long seen = delivery.transaction.position(mark).orElse(0);
    if (batch.through() <= seen) {
      return;
    }
    // A sender that is new to this node may have begun before the node joined.
    if (batch.after() > seen
        && (seen > 0
            || batch.afterSequence() > delivery.transaction.position(JOINED).orElse(0))) {
      delivery.signalGap("retained: up to %d notifications of a sender did not arrive"
          .formatted(batch.after() - seen));
    }
    if (batch.lost() > 0) {
      delivery.signalGap(
          "retained: retention took up to %d notifications before their node could send them"
              .formatted(batch.lost()));
    }
    batch.entries().stream().filter(entry -> entry.position() > seen).forEach(delivery::publish);
    delivery.transaction.setPosition(mark, batch.through());
  }

  private void storePlace(WriteTransaction transaction, long lastSequence) {
    transaction.setPosition(READ, read);
    transaction.setPosition(RESUME, parts.resumeAfter(lastSequence));
  }
}
