package dev.belfry.relay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the shared retained channels from their stored positions, and passes each to its sender.
 */
final class RetainedSender implements RetryLoop.Task {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  /** A server of a cluster can restart behind a connection that stays, but not this fast. */
  private static final long BUSY_CHECK_NANOS = Duration.ofSeconds(1).toNanos();

  private static final long IDLE_CHECK_NANOS = Duration.ofSeconds(5).toNanos();

  private final RelayedDatabase relayed;
  private final LastAppend lastAppend;
  private final Duration flushTime;

  /** Has a dropped channel until its loss has been noted. */
  private final Map<String, ChannelSender> senders = new HashMap<>();

  /** The channels that there were when the relay started. */
  private @Nullable Set<String> original;

  private boolean knowsStoredChannels;
  private long checkedNanos;

  RetainedSender(RelayedDatabase relayed, RetainedStream stream, Duration flushTime) {
    this.relayed = relayed;
    this.lastAppend = new LastAppend(stream);
    this.flushTime = flushTime;
  }

  @Override
  public void prepare() {
    try {
      original = Set.copyOf(relayed.retained(relayed.database().channels()));
    } catch (BelfryException e) {
      // The first run meets the same failure, and reports it.
    }
  }

  /** Ends when a channel is created or dropped, so that the next run listens to the right ones. */
  @Override
  @SuppressWarnings("ReferenceEquality") // the list's identity is what tells of a change
  public void run(RetryLoop loop) throws IOException, JetStreamApiException, InterruptedException {
    try (Session session = relayed.openSession()) {
      // Before connecting, so that what retention takes during an outage is known to be lost.
      List<Channel> channels = load(session);
      Connection connection = relayed.nats.connect();
      if (!start(session, connection)) {
        loop.pause(); // a stream that keeps nothing must not make this spin
        return;
      }
      do {
        List<Notification> polled = session.listener().poll(RetryLoop.TICK);
        if (isCheckDue(!polled.isEmpty()) && !checkStream(session, connection)) {
          return;
        }
        for (Map.Entry<String, List<Notification>> each :
            polled.stream().collect(groupingBy(Notification::channel)).entrySet()) {
          requireNonNull(senders.get(each.getKey())).send(session, connection, each.getValue());
        }
        loop.working();
        relayed.busyRetainedChannels.removeIf(senders::containsKey);
      } while (loop.goesOn()
          && SharedConnection.isOpen(connection)
          && session.database().channels() == channels
          && relayed.busyRetainedChannels.isEmpty());
    }
  }

  /**
   * Gives each channel that exists a sender, notes those that have gone, and returns the former.
   */
  private List<Channel> load(Session session) {
    if (!knowsStoredChannels) {
      session.read(ChannelSender::storedChannels).stream()
          .filter(relayed.shared::contains)
          .forEach(this::senderOf);
      knowsStoredChannels = true;
    }
    for (String name : List.copyOf(relayed.busyRetainedChannels)) {
      relayed.busyRetainedChannels.remove(name);
      senderOf(name);
    }
    List<Channel> channels = session.database().channels();
    List<String> names = relayed.retained(channels);
    for (String gone : Sets.difference(senders.keySet(), Set.copyOf(names)).immutableCopy()) {
      session.write(senderOf(gone)::forgetDropped);
      senders.remove(gone);
    }
    for (String name : names) {
      senderOf(name).load(session, original != null && !original.contains(name));
    }
    session.write(lastAppend::load);
    return channels;
  }

  private ChannelSender senderOf(String channel) {
    return senders.computeIfAbsent(channel, name -> new ChannelSender(relayed, lastAppend, name));
  }

  /** Catches up with what has happened since the last run. False if the channels have rewound. */
  private boolean start(Session session, Connection connection)
      throws IOException, JetStreamApiException {
    boolean dropped = DropNotice.isDue(session);
    try {
      if ((dropped || !senders.isEmpty()) && !checkStream(session, connection)) {
        return false;
      }
    } catch (RetainedStream.NoJetStream e) {
      if (!senders.isEmpty()) {
        throw e;
      }
      DropNotice.withdraw(session); // nobody has had anything of that channel
      return true;
    }
    if (dropped) {
      DropNotice.send(session, connection, lastAppend);
    }
    for (ChannelSender sender : senders.values()) {
      sender.listen(session, connection);
    }
    return true;
  }

  private boolean isCheckDue(boolean aboutToSend) {
    long sinceNanos = System.nanoTime() - checkedNanos;
    return aboutToSend
        ? sinceNanos > BUSY_CHECK_NANOS
        : sinceNanos > IDLE_CHECK_NANOS
            && senders.values().stream().anyMatch(ChannelSender::hasUnflushed);
  }

  /** Says whether the stream has all that it has acknowledged. If not, every channel rewinds. */
  private boolean checkStream(Session session, Connection connection)
      throws IOException, JetStreamApiException {
    LastAppend.Fate fate = lastAppend.check(connection);
    checkedNanos = System.nanoTime();
    if (fate == LastAppend.Fate.KEPT) {
      senders.values().forEach(sender -> sender.noteKept(session, flushTime));
      return true;
    }
    // Of a stream that was replaced, receivers learn by themselves.
    boolean replaced = fate == LastAppend.Fate.STREAM_REPLACED;
    if (!replaced) {
      for (ChannelSender sender : senders.values()) {
        sender.nameFlushed(connection);
      }
    }
    session.write(tx -> {
      senders.values().forEach(sender -> sender.rewind(tx, replaced));
      lastAppend.store(tx);
    });
    LOG.warn("NATS has lost messages of database {}, which are sent again", relayed.databaseName);
    return false;
  }
}
