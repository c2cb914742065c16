package dev.belfry.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Isolation;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One transaction of a receiver. What it publishes is counted and logged once it has committed. */
final class InboundTransaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  private static final String REMOTE_PREFIX = "remote.";
  private static final int MAX_CHANNEL_BYTES = 63;

  final WriteTransaction transaction;

  private final RelayedDatabase relayed;
  private final Set<String> feeds;
  private final List<String> gaps = new ArrayList<>();
  private int published;

  InboundTransaction(RelayedDatabase relayed, Session session) {
    this.relayed = relayed;
    feeds = relayed.feeds();
    transaction = session.beginWrite(Isolation.READ_COMMITTED);
  }

  /** Publishes another node's notification, if its channel is shared here. */
  void publish(Batch.Entry entry) {
    if (relayed.shared.contains(entry.channel())) {
      transaction.forward(localName(entry.channel()), entry.payload(), RelayedDatabase.ORIGIN);
      published++;
    }
  }

  /** Tells this node's listeners what they may have missed, in the place where they missed it. */
  void signalGap(String description) {
    transaction.forward(Relay.GAP_CHANNEL, description.getBytes(UTF_8), RelayedDatabase.ORIGIN);
    gaps.add(description);
  }

  void commit() {
    transaction.commit();
    relayed.status.received.add(published);
    relayed.status.gaps.add(gaps.size());
    for (String gap : gaps) {
      LOG.warn("a gap in what is relayed to database {}: {}", relayed.databaseName, gap);
    }
  }

  @Override
  public void close() {
    transaction.close();
  }

  /** A feed tells of its own table alone, or whatever is built from it would be wrong. */
  private String localName(String channel) {
    if (!feeds.contains(channel)) {
      return channel;
    }
    String name = REMOTE_PREFIX + channel;
    while (name.getBytes(UTF_8).length > MAX_CHANNEL_BYTES) {
      name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
    }
    return name;
  }
}
