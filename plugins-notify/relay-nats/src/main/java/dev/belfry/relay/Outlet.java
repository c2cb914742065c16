package dev.belfry.relay;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Consumer;

/** Sends one retained channel: offer, append, acknowledge. The package's documentation says why. */
final class Outlet {
  private final Link link;
  private final Journal journal;
  private final String channel;

  /** These two go with the channel if it is dropped. */
  private final Bookmark sentMark;

  private final Bookmark offeredMark;
  private final Bookmark senderMark;

  /** The id for what has not been offered yet. */
  private long ownId = newId();

  // The last batch that this run has appended. Receivers check that they have come as far.
  private long appended;
  private long appendedAs;
  private long appendedSequence;

  // As stored.
  private long sent;
  private long offered;
  private long offeredAs;

  Outlet(Link link, Journal journal, String channel) {
    this.link = link;
    this.journal = journal;
    this.channel = channel;
    sentMark = Bookmark.subscription(channel, "relay");
    offeredMark = Bookmark.subscription(channel, "relay.offered");
    senderMark = Bookmark.external("relay.sender." + channel);
  }

  /**
   * Reads what is stored. A channel that is new to the relay starts at the oldest that it keeps,
   * unless it was created while the relay ran: then what it no longer keeps is a gap.
   */
  void load(Session session, boolean createdSinceStart) {
    session.write(tx -> {
      if (tx.position(sentMark).isEmpty()) {
        ownId = newId(); // positions may have begun again, if it was dropped and created
        boolean hadNamesake = tx.position(senderMark).isPresent(); // so it does not start at 0
        tx.setPosition(sentMark, createdSinceStart && !hadNamesake ? 0 : lastTrimmed(tx));
        tx.removePosition(offeredMark);
      }
      sent = tx.position(sentMark).orElseThrow();
      offered = tx.position(offeredMark).orElse(0);
      offeredAs = tx.position(senderMark).orElse(0);
    });
  }

  /** Listens from where it had got to, after telling the others of what retention has taken. */
  void listen(Session session, Connection connection) throws IOException, JetStreamApiException {
    long trimmed = session.read(tx -> tx.lastPosition(channel) > sent ? lastTrimmed(tx) : sent);
    if (trimmed > sent) {
      pass(session, connection, trimmed, trimmed - sent, List.of());
    }
    session.write(tx -> tx.listenFrom(channel, sent));
  }

  /** Takes the notifications that follow those before. */
  void send(Session session, Connection connection, List<Notification> polled)
      throws IOException, JetStreamApiException {
    if (polled.get(0).position() != sent + 1) { // listening from 0 passes over what has gone
      throw new BelfryException(
          SqlState.POSITION_GONE, "retention has passed the relay on channel " + channel);
    }
    int repeats = (int) Math.max(0, Math.min(polled.size(), offered - sent));
    for (List<Notification> run :
        List.of(polled.subList(0, repeats), polled.subList(repeats, polled.size()))) {
      if (!run.isEmpty()) {
        List<Batch.Entry> entries = run.stream()
            .filter(link::isOutbound)
            .map(each -> new Batch.Entry(each.position(), channel, each.payloadBytes()))
            .toList();
        pass(session, connection, run.get(run.size() - 1).position(), 0, entries);
      }
    }
  }

  private void pass(
      Session session, Connection connection, long through, long lost, List<Batch.Entry> entries)
      throws IOException, JetStreamApiException {
    if (lost > 0 || !entries.isEmpty()) {
      if (through > offered) {
        store(session, tx -> {
          tx.setPosition(offeredMark, through);
          tx.setPosition(senderMark, ownId);
          tx.setPosition(Journal.seenFrom(ownId), through);
        });
        offered = through;
        offeredAs = ownId;
      }
      long after = appendedAs == offeredAs ? Math.min(appended, sent) : 0;
      long afterSequence = after == 0 ? 0 : appendedSequence;
      appendedSequence = journal.append(
          connection, new Batch(offeredAs, after, through, lost, afterSequence, entries));
      appended = through;
      appendedAs = offeredAs;
    }
    store(session, tx -> tx.setPosition(sentMark, through));
    sent = through;
    link.progress.sent.add(entries.size());
    link.progress.dropped.add(lost);
  }

  private void store(Session session, Consumer<WriteTransaction> change) {
    session.write(tx -> {
      if (tx.position(sentMark).orElse(-1) != sent) {
        throw new BelfryException(SqlState.WRONG_STATE, sentMark + " was changed by someone else");
      }
      change.accept(tx);
    });
  }

  /** The position before the oldest that the channel keeps. */
  private long lastTrimmed(ReadTransaction transaction) {
    long last = transaction.lastPosition(channel);
    Report channels = transaction.describeChannels();
    int firstAt = channels.columns().indexOf("first_position");
    return channels.rows().stream()
        .filter(row -> channel.equals(row.get(0)) && row.get(firstAt) != null)
        .mapToLong(row -> (Long) requireNonNull(row.get(firstAt)) - 1)
        .findAny()
        .orElse(last);
  }

  private static long newId() {
    return new SecureRandom().nextLong() >>> 1;
  }
}
