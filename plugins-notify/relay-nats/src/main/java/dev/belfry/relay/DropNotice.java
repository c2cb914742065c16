package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import java.io.IOException;
import java.util.List;

/**
 * Tells the other nodes that a channel was dropped here. It took with it the means to know whether
 * all of it had been sent. One notice stands for all drops since the last.
 */
final class DropNotice {
  private static final Bookmark DUE = Bookmark.external("relay.dropped");

  private DropNotice() {}

  static void makeDue(WriteTransaction transaction) {
    transaction.setPosition(DUE, 1);
  }

  static boolean isDue(Session session) {
    return session.read(tx -> tx.position(DUE)).isPresent();
  }

  static void send(Session session, Connection connection, LastAppend lastAppend)
      throws IOException, JetStreamApiException {
    long id = SenderIds.newId();
    session.write(tx -> tx.setPosition(RetainedStream.seenFrom(id), 1));
    lastAppend.append(connection, new Batch(id, 0, 1, Batch.LOST_TO_A_DROP, 0, List.of()));
    session.write(tx -> {
      tx.removePosition(DUE);
      lastAppend.store(tx);
    });
  }

  static void withdraw(Session session) {
    session.write(tx -> tx.removePosition(DUE));
  }
}
