package dev.belfry.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Isolation;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One transaction of a receiver. What it publishes is counted and logged once it has committed. */
final class Delivery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  final WriteTransaction transaction;

  private final Link link;
  private final List<String> gaps = new ArrayList<>();
  private int published;

  Delivery(Link link, Session session) {
    this.link = link;
    transaction = session.beginWrite(Isolation.READ_COMMITTED);
  }

  /** Publishes another node's notification, if its channel is shared here. */
  void publish(Batch.Entry entry) {
    if (link.selection.contains(entry.channel())) {
      transaction.forward(entry.channel(), entry.payload(), Link.ORIGIN);
      published++;
    }
  }

  /** Tells this node's listeners what they may have missed, in the place where they missed it. */
  void signalGap(String description) {
    transaction.forward(Relay.GAP_CHANNEL, description.getBytes(UTF_8), Link.ORIGIN);
    gaps.add(description);
  }

  void commit() {
    transaction.commit();
    link.progress.received.add(published);
    link.progress.gaps.add(gaps.size());
    for (String gap : gaps) {
      LOG.warn("a gap in what is relayed to database {}: {}", link.databaseName, gap);
    }
  }

  @Override
  public void close() {
    transaction.close();
  }
}
