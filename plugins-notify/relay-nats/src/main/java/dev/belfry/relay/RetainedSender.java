package dev.belfry.relay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the shared retained channels from their stored positions, and passes them to outlets. */
final class RetainedSender implements Loop.Task {
  private final Link link;
  private final Journal journal;
  private final Map<String, Outlet> outlets = new HashMap<>();

  /** The channels that there were when the relay started. */
  private @Nullable Set<String> original;

  RetainedSender(Link link, Journal journal) {
    this.link = link;
    this.journal = journal;
  }

  @Override
  public void prepare() {
    try {
      original = Set.copyOf(link.retained(link.database().channels()));
    } catch (BelfryException e) {
      // The first run meets the same failure, and reports it.
    }
  }

  /** Ends when a channel is created or dropped, so that the next run listens to the right ones. */
  @Override
  @SuppressWarnings("ReferenceEquality") // the list's identity is what tells of a change
  public void run(Loop loop) throws IOException, JetStreamApiException, InterruptedException {
    try (Session session = link.openSession()) {
      List<Channel> channels = session.database().channels();
      List<String> names = link.retained(channels);
      outlets.keySet().retainAll(names);
      // Before connecting, so that what retention takes during an outage is known to be lost.
      for (String name : names) {
        outlets
            .computeIfAbsent(name, channel -> new Outlet(link, journal, channel))
            .load(session, original != null && !original.contains(name));
      }
      Connection connection = link.broker.connect();
      if (!names.isEmpty()) {
        journal.open(connection);
      }
      for (Outlet outlet : outlets.values()) {
        outlet.listen(session, connection);
      }
      do {
        Map<String, List<Notification>> polled =
            session.listener().poll(Loop.TICK).stream().collect(groupingBy(Notification::channel));
        for (Map.Entry<String, List<Notification>> each : polled.entrySet()) {
          requireNonNull(outlets.get(each.getKey())).send(session, connection, each.getValue());
        }
        loop.working();
      } while (loop.goesOn()
          && Broker.isOpen(connection)
          && session.database().channels() == channels);
    }
  }
}
