package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.WriteTransaction;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import java.io.IOException;
import java.util.Optional;

/**
 * The last message that one database has added to its stream. What a server has not flushed is lost
 * from the end, so while this message is there, all that came before it is too. For one thread.
 */
final class LastAppend {
  /** What has become of it. */
  enum Fate {
    KEPT,
    LOST,
    STREAM_REPLACED
  }

  private static final Bookmark STREAM = Bookmark.external("relay.last.stream");
  private static final Bookmark SEQUENCE = Bookmark.external("relay.last.sequence");
  private static final Bookmark FINGERPRINT = Bookmark.external("relay.last.fingerprint");

  private final RetainedStream stream;
  private long identity;

  /** 0 if there is no such message. */
  private long sequence;

  private long fingerprint;

  LastAppend(RetainedStream stream) {
    this.stream = stream;
  }

  void load(ReadTransaction transaction) {
    identity = transaction.position(STREAM).orElse(0);
    sequence = transaction.position(SEQUENCE).orElse(0);
    fingerprint = transaction.position(FINGERPRINT).orElse(0);
  }

  void store(WriteTransaction transaction) {
    transaction.setPosition(STREAM, identity);
    transaction.setPosition(SEQUENCE, sequence);
    transaction.setPosition(FINGERPRINT, fingerprint);
  }

  /** Appends a batch, and returns the sequence of its first part. */
  long append(Connection connection, Batch batch) throws IOException, JetStreamApiException {
    RetainedStream.Stored stored = stream.append(connection, batch);
    // An earlier sequence is that of a repeat, or shows a loss that the next check must still find.
    if (stored.lastSequence() > sequence) {
      sequence = stored.lastSequence();
      fingerprint = stored.fingerprint();
    }
    return stored.firstSequence();
  }

  /** Asks the server, and forgets a message that is not kept. Creates a stream that is missing. */
  Fate check(Connection connection) throws IOException, JetStreamApiException {
    RetainedStream.State now = stream.open(connection);
    Fate fate = sequence == 0 ? Fate.KEPT : fateIn(now, connection);
    identity = now.identity();
    if (fate != Fate.KEPT) {
      sequence = 0;
    }
    return fate;
  }

  private Fate fateIn(RetainedStream.State now, Connection connection)
      throws IOException, JetStreamApiException {
    if (now.identity() != identity) {
      return Fate.STREAM_REPLACED;
    }
    boolean discardedInOrder = sequence < now.firstSequence();
    return discardedInOrder
            || stream.fingerprintAt(connection, sequence).equals(Optional.of(fingerprint))
        ? Fate.KEPT
        : Fate.LOST;
  }
}
