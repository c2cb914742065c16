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
final class RetainedReceiver implements RetryLoop.Task {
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

  private final RelayedDatabase relayed;
  private final RetainedStream stream;
  private BatchParts parts = new BatchParts();
  private long read;

  RetainedReceiver(RelayedDatabase relayed, RetainedStream stream) {
    this.relayed = relayed;
    this.stream = stream;
  }

  @Override
  public void run(RetryLoop loop) throws IOException, JetStreamApiException, InterruptedException {
    Connection connection = relayed.nats.connect();
    try (Session session = relayed.openSession()) {
      RetainedStream.State state = stream.open(connection);
      parts = new BatchParts();
      long resume = load(session, connection, state);
      JetStreamSubscription subscription = stream.readAfter(connection, resume);
      try {
        follow(loop, session, connection, subscription, state.identity());
      } finally {
        SharedConnection.unsubscribe(connection, subscription);
      }
    } catch (RetainedStream.NoJetStream e) {
      loop.working(); // if this node has a channel that needs it, the sender says so
      loop.pause();
    }
  }

  /** Returns the sequence after which to read. */
  private long load(Session session, Connection connection, RetainedStream.State state)
      throws IOException, JetStreamApiException {
    OptionalLong known = session.read(tx -> tx.position(STREAM));
    OptionalLong stamp = session.read(tx -> tx.position(STAMP));
    long resume = session.read(tx -> tx.position(RESUME)).orElse(0);
    read = session.read(tx -> tx.position(READ)).orElse(0);
    long gone = Math.max(0, state.firstSequence() - 1);
    boolean same = known.equals(OptionalLong.of(state.identity())) && read <= state.lastSequence();
    if (same && stamp.isPresent()) {
      same = stream.stampAt(connection, read).orElse(stamp.getAsLong()) == stamp.getAsLong();
    }
    if (same && resume >= gone) {
      return resume;
    }
    try (InboundTransaction inbound = new InboundTransaction(relayed, session)) {
      if (known.isPresent()) {
        inbound.signalGap(
            same ? DISCARDED : "retained: the stream has been replaced, or has lost its end");
      }
      read = gone;
      inbound.transaction.setPosition(STREAM, state.identity());
      inbound.transaction.setPosition(JOINED, gone);
      inbound.transaction.removePosition(STAMP);
      storePlace(inbound.transaction, read);
      inbound.commit();
    }
    return read;
  }

  private void follow(
      RetryLoop loop,
      Session session,
      Connection connection,
      JetStreamSubscription subscription,
      long identity)
      throws IOException, JetStreamApiException, InterruptedException {
    long checkedNanos = System.nanoTime();
    boolean quiet = true;
    while (loop.goesOn() && SharedConnection.isOpen(connection)) {
      List<Message> messages = poll(subscription);
      if (!messages.isEmpty()) {
        receive(session, messages);
        quiet = false;
      }
      // Also while messages come, since the client would follow a successor of the stream unasked.
      if (System.nanoTime() - checkedNanos > CHECK_NANOS) {
        RetainedStream.State now = stream.open(connection);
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
    Message message = subscription.nextMessage(RetryLoop.TICK);
    while (message != null) {
      messages.add(message);
      bytes += message.getData().length;
      boolean more = bytes < COMMIT_BYTES && subscription.getPendingMessageCount() > 0;
      message = more ? subscription.nextMessage(Duration.ofMillis(1)) : null;
    }
    return messages;
  }

  private void receive(Session session, List<Message> messages) throws IOException {
    try (InboundTransaction inbound = new InboundTransaction(relayed, session)) {
      for (Message message : messages) {
        long sequence = message.metaData().streamSequence();
        if (sequence > read + 1) {
          inbound.signalGap(DISCARDED);
        }
        try {
          parts.add(message.getData(), sequence).ifPresent(batch -> deliver(inbound, batch));
        } catch (BatchParts.Unreadable e) {
          if (sequence > read) {
            inbound.signalGap("retained: message %d could not be read".formatted(sequence));
          }
        }
        read = Math.max(read, sequence);
      }
      var last = messages.get(messages.size() - 1).metaData();
      if (last.streamSequence() == read) {
        inbound.transaction.setPosition(STAMP, RetainedStream.stampOf(last.timestamp()));
      }
      storePlace(inbound.transaction, last.streamSequence());
      inbound.commit();
    }
  }

  private static void deliver(InboundTransaction inbound, Batch batch) {
    Bookmark mark = RetainedStream.seenFrom(batch.sender());
    long seen = inbound.transaction.position(mark).orElse(0);
    if (batch.through() <= seen) {
      return;
    }
    // A sender that is new to this node may have begun before the node joined.
    if (batch.after() > seen
        && (seen > 0
            || batch.afterSequence() > inbound.transaction.position(JOINED).orElse(0))) {
      inbound.signalGap("retained: up to %d notifications of a sender did not arrive"
          .formatted(batch.after() - seen));
    }
    if (batch.lost() == Batch.LOST_TO_A_DROP) {
      inbound.signalGap("retained: a channel was dropped on its node, perhaps before all was sent");
    } else if (batch.lost() > 0) {
      inbound.signalGap(
          "retained: retention took up to %d notifications before their node could send them"
              .formatted(batch.lost()));
    }
    batch.entries().stream().filter(entry -> entry.position() > seen).forEach(inbound::publish);
    inbound.transaction.setPosition(mark, batch.through());
  }

  private void storePlace(WriteTransaction transaction, long lastSequence) {
    transaction.setPosition(READ, read);
    transaction.setPosition(RESUME, parts.resumeAfter(lastSequence));
  }
}
