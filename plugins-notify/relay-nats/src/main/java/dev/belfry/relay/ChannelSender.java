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
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends one retained channel: offer, append, acknowledge. The package's documentation says why. */
final class ChannelSender {
  private static final String FLUSHED = "flushed";

  private final RelayedDatabase relayed;
  private final LastAppend lastAppend;
  private final String channel;
  private final SenderIds ids;

  /** Goes with the channel if that is dropped. */
  private final Bookmark sentMark;

  private final Receipt.Mark appendedMark;
  private final Receipt.Mark flushedMark;

  // As stored.
  private long sent;
  private Receipt appended = new Receipt(0, 0);

  /** What the stream has had for so long that it is not sent again. */
  private Receipt flushed = appended;

  /** What will count as flushed next, and since when the stream has had it. */
  private @Nullable Receipt ageing;

  private long ageingSinceNanos;

  ChannelSender(RelayedDatabase relayed, LastAppend lastAppend, String channel) {
    this.relayed = relayed;
    this.lastAppend = lastAppend;
    this.channel = channel;
    ids = new SenderIds(channel);
    sentMark = Bookmark.subscription(channel, "relay");
    appendedMark = Receipt.Mark.of("appended", channel);
    flushedMark = Receipt.Mark.of(FLUSHED, channel);
  }

  /** The channels that have been loaded, and not {@linkplain #forgetDropped forgotten}. */
  static List<String> storedChannels(ReadTransaction transaction) {
    String prefix = Receipt.Mark.prefixOf(FLUSHED);
    Report bookmarks = transaction.describeBookmarks();
    int nameAt = bookmarks.columns().indexOf("name");
    return bookmarks.rows().stream()
        .map(row -> String.valueOf(row.get(nameAt)))
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .toList();
  }

  /**
   * Reads what is stored. A channel that is new to the relay starts at the oldest that it keeps,
   * unless it was created while the relay ran: then what it no longer keeps is a gap.
   */
  void load(Session session, boolean createdSinceStart) {
    session.write(tx -> {
      if (tx.position(sentMark).isEmpty()) {
        boolean hadNamesake = flushedMark.read(tx).isPresent();
        if (hadNamesake) {
          forgetDropped(tx);
        }
        boolean startsAtOne = createdSinceStart && !hadNamesake && !ids.wereEverUsed(tx);
        tx.setPosition(sentMark, startsAtOne ? 0 : lastTrimmed(tx));
        ids.restart(tx);
      }
      sent = tx.position(sentMark).orElseThrow();
      if (flushedMark.read(tx).isEmpty()) {
        flushedMark.store(tx, new Receipt(sent, 0));
      }
      flushed = flushedMark.read(tx).orElseThrow();
      appended = appendedMark.read(tx).orElse(flushed);
      ids.load(tx);
    });
  }

  /** Removes what a dropped channel has left, and sees to it that the other nodes are told. */
  void forgetDropped(WriteTransaction transaction) {
    DropNotice.makeDue(transaction);
    ids.forgetAll(transaction);
    appendedMark.remove(transaction);
    flushedMark.remove(transaction);
    ageing = null;
  }

  /** Listens from where it had got to, after telling the others of what retention has taken. */
  void listen(Session session, Connection connection) throws IOException, JetStreamApiException {
    long trimmed = session.read(tx -> tx.lastPosition(channel) > sent ? lastTrimmed(tx) : sent);
    while (trimmed > sent) {
      long through = Math.min(trimmed, ids.lastBeside(sent + 1));
      pass(session, connection, through, through - sent, List.of());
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
    for (int from = 0; from < polled.size(); ) {
      int count = (int) Math.min(polled.size() - from, ids.lastBeside(sent + 1) - sent);
      List<Batch.Entry> entries = polled.subList(from, from + count).stream()
          .filter(relayed::isOutbound)
          .map(each -> new Batch.Entry(each.position(), channel, each.payloadBytes()))
          .toList();
      pass(session, connection, sent + count, 0, entries);
      from += count;
    }
  }

  /** Whether it would send anything again if the stream lost its end. */
  boolean hasUnflushed() {
    return !appended.equals(flushed);
  }

  /** The stream has just been seen to have everything. What it has had for long enough is safe. */
  void noteKept(Session session, Duration flushTime) {
    Receipt oldest = ageing;
    if (oldest != null && System.nanoTime() - ageingSinceNanos >= flushTime.toNanos()) {
      store(session, tx -> {
        flushedMark.store(tx, oldest);
        ids.forgetBefore(tx, oldest.through());
      });
      flushed = oldest;
      ageing = null;
    }
    if (ageing == null && hasUnflushed()) {
      ageing = appended;
      ageingSinceNanos = System.nanoTime();
    }
  }

  /** Lets receivers check that they have what will not be sent again. */
  void nameFlushed(Connection connection) throws IOException, JetStreamApiException {
    if (canName(flushed)) {
      name(connection, flushed);
    }
  }

  /** Goes back to what counts as flushed. It must then be loaded again. */
  void rewind(WriteTransaction transaction, boolean streamReplaced) {
    Receipt start = streamReplaced ? new Receipt(flushed.through(), 0) : flushed;
    transaction.setPosition(sentMark, Math.min(sent, start.through()));
    appendedMark.store(transaction, start);
    flushedMark.store(transaction, start);
    ageing = null;
  }

  private void pass(
      Session session, Connection connection, long through, long lost, List<Batch.Entry> entries)
      throws IOException, JetStreamApiException {
    boolean appends = lost > 0 || !entries.isEmpty();
    if (appends) {
      if (!ids.isOffered(through)) {
        store(session, tx -> ids.offer(tx, through));
      }
      long id = ids.idOf(through);
      Receipt after = predecessor(connection, id);
      Batch batch = new Batch(id, after.through(), through, lost, after.sequence(), entries);
      appended = new Receipt(through, lastAppend.append(connection, batch));
    }
    store(session, tx -> {
      tx.setPosition(sentMark, through);
      if (appends) {
        appendedMark.store(tx, appended);
        lastAppend.store(tx);
      }
    });
    sent = through;
    relayed.status.sent.add(entries.size());
    relayed.status.dropped.add(lost);
  }

  /** What a batch of this id can name as the one before. Another id's is named separately. */
  private Receipt predecessor(Connection connection, long id)
      throws IOException, JetStreamApiException {
    if (canName(appended) && appended.through() <= sent) {
      if (ids.idOf(appended.through()) == id) {
        return appended;
      }
      name(connection, appended);
    }
    return new Receipt(0, 0);
  }

  private boolean canName(Receipt batch) {
    return batch.sequence() > 0 && ids.isOffered(batch.through());
  }

  /** Appends an empty batch, which is a gap to whoever lacks the one that it names. */
  private void name(Connection connection, Receipt batch)
      throws IOException, JetStreamApiException {
    long end = batch.through();
    lastAppend.append(
        connection, new Batch(ids.idOf(end), end, end, 0, batch.sequence(), List.of()));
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
}
