package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Isolation;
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
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Publishes the stream's notifications here, in the transactions that store how far it has read.
 */
final class RetainedReceiver implements Loop.Task {
  private static final Bookmark STREAM = Bookmark.external("relay.stream");

  /** Where to start reading; before {@link #READ} while a batch lacks parts. */
  private static final Bookmark RESUME = Bookmark.external("relay.resume");

  private static final Bookmark READ = Bookmark.external("relay.read");

  /** Messages that have piled up share a commit, up to this size. */
  private static final int COMMIT_BYTES = 1 << 20;

  /** After this many waits in vain it asks whether the stream is still as it thinks. */
  private static final int QUIET_TICKS = 10;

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
      long resume = session.writeAndGet(tx -> load(tx, stream));
      JetStreamSubscription subscription = journal.readAfter(connection, resume);
      try {
        follow(loop, session, connection, subscription, stream.identity());
      } finally {
        Broker.unsubscribe(connection, subscription);
      }
    }
  }

  /** Returns the sequence after which to read. */
  private long load(WriteTransaction transaction, Journal.State stream) {
    OptionalLong known = transaction.position(STREAM);
    read = transaction.position(READ).orElse(0);
    long gone = Math.max(0, stream.firstSequence() - 1);
    boolean same =
        known.equals(OptionalLong.of(stream.identity())) && read <= stream.lastSequence();
    if (same && read >= gone) {
      return transaction.position(RESUME).orElse(0);
    }
    if (known.isPresent()) {
      link.signalGap(
          transaction,
          same
              ? "retained: the stream no longer has what this node had not read"
              : "retained: the stream has been replaced, or has lost its end");
    }
    read = gone;
    transaction.setPosition(STREAM, stream.identity());
    storePlace(transaction, read);
    return read;
  }

  private void follow(
      Loop loop,
      Session session,
      Connection connection,
      JetStreamSubscription subscription,
      long identity)
      throws IOException, JetStreamApiException, InterruptedException {
    for (int quiet = 0; loop.goesOn() && Broker.isOpen(connection); ) {
      List<Message> messages = poll(subscription);
      if (!messages.isEmpty()) {
        receive(session, messages);
        quiet = 0;
      } else if (++quiet % QUIET_TICKS == 0) {
        Journal.State now = journal.open(connection);
        if (now.identity() != identity || now.lastSequence() != read) {
          return;
        }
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
    int delivered = 0;
    try (WriteTransaction transaction = session.beginWrite(Isolation.READ_COMMITTED)) {
      for (Message message : messages) {
        long sequence = message.metaData().streamSequence();
        if (sequence > read + 1) {
          link.signalGap(
              transaction, "retained: the stream no longer has what this node had not read");
        }
        try {
          Optional<Batch> batch = parts.add(message.getData(), sequence);
          delivered += batch.isPresent() ? deliver(transaction, batch.get()) : 0;
        } catch (Parts.Unreadable e) {
          if (sequence > read) {
            link.signalGap(
                transaction, "retained: message %d could not be read".formatted(sequence));
          }
        }
        read = Math.max(read, sequence);
      }
      storePlace(transaction, messages.get(messages.size() - 1).metaData().streamSequence());
      transaction.commit();
    }
    link.progress.received.add(delivered);
  }

  private int deliver(WriteTransaction transaction, Batch batch) {
    Bookmark mark = Journal.seenFrom(batch.sender());
    long seen = transaction.position(mark).orElse(0);
    if (batch.through() <= seen) {
      return 0;
    }
    if (batch.lost() > 0) {
      link.signalGap(
          transaction,
          "retained: retention took up to %d notifications before their node could send them"
              .formatted(batch.lost()));
    }
    int delivered = 0;
    for (Batch.Entry entry : batch.entries()) {
      delivered += entry.position() > seen && link.deliver(transaction, entry) ? 1 : 0;
    }
    transaction.setPosition(mark, batch.through());
    return delivered;
  }

  private void storePlace(WriteTransaction transaction, long lastSequence) {
    transaction.setPosition(READ, read);
    transaction.setPosition(RESUME, parts.resumeAfter(lastSequence));
  }
}
