package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;
import static dev.belfry.benchmarks.soak.Ledger.EVENTS;
import static dev.belfry.benchmarks.soak.Ledger.JOURNAL;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Database;
import dev.belfry.api.Feed;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Row;
import dev.belfry.api.RowChange;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** One receiver of each kind, from before the first commit until the engine closes. */
final class Receivers {
  private static final Duration WAIT = Duration.ofMillis(500);

  /** Long enough for the queue to spill, and for swaps to find a backlog. */
  private static final int SLOW_REST_MILLIS = 7_000;

  private final Ledger ledger;
  private final Database database;
  private final List<Tally> ofEvents = new ArrayList<>();
  private final List<Tally> ofJournal = new ArrayList<>();
  private final Map<List<Object>, Row> cache = new HashMap<>();
  private final AtomicLong cachedChanges = new AtomicLong();
  private long cachedCents;

  Receivers(Ledger ledger, Wire wire, Crew crew) throws SQLException {
    this.ledger = ledger;
    this.database = ledger.database;
    crew.repeat("java-listener", 0, listen(tally(ofEvents, Senders.COUNT)));
    crew.repeat("slow-listener", SLOW_REST_MILLIS, catchUp(tally(ofEvents, Senders.COUNT)));
    crew.repeat("wire-listener", 5, listen(wire, EVENTS, tally(ofEvents, Senders.COUNT)::count));
    Tally replayed = tally(ofJournal, Senders.WRITERS);
    crew.repeat(
        "wire-replay",
        20,
        listen(wire, JOURNAL + " FROM 0", text -> replayed.count(text.split(" ", 2)[1])));
    crew.repeat("subscriber", 200, consume(tally(ofJournal, Senders.WRITERS)));
    crew.repeat("feed", 20, keepCache());
  }

  boolean hasAllOf(Senders senders) {
    return ofEvents.stream().allMatch(tally -> tally.hasAllOf(senders))
        && ofJournal.stream().allMatch(tally -> tally.hasAllOf(senders))
        && cachedChanges.get() == 2 * senders.transfers();
  }

  /** For when everyone has stopped. */
  void checkAgainst(Senders senders) {
    verify(hasAllOf(senders), "something came that was not committed");
    for (List<Tally> tallies : List.of(ofEvents, ofJournal)) {
      verify(tallies.stream().allMatch(tallies.get(0)::hasSameOrderAs), "the orders differ");
    }
    verify(cache.size() == Ledger.ACCOUNT_COUNT, "the cache has %s accounts", cache.size());
    cache.values().forEach(ledger::checkBalance);
  }

  private static Tally tally(List<Tally> tallies, int senders) {
    Tally tally = new Tally(senders);
    tallies.add(tally);
    return tally;
  }

  private Crew.Step listen(Tally tally) {
    Listener listener = database.listen(EVENTS);
    return () -> count(listener.poll(WAIT), tally);
  }

  private Crew.Step catchUp(Tally tally) {
    Listener listener = database.listen(EVENTS);
    return () -> {
      for (List<Notification> batch = listener.drain(1000);
          !batch.isEmpty();
          batch = listener.drain(1000)) {
        count(batch, tally);
      }
    };
  }

  private static Crew.Step listen(Wire wire, String what, Consumer<String> payloads)
      throws SQLException {
    Connection connection = wire.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("LISTEN " + what);
    }
    PGConnection driver = connection.unwrap(PGConnection.class);
    return () -> {
      for (PGNotification notification : driver.getNotifications((int) WAIT.toMillis())) {
        payloads.accept(notification.getParameter());
      }
    };
  }

  /** Resumes for each batch, so only the stored position keeps it from a gap or a repeat. */
  private Crew.Step consume(Tally tally) {
    Bookmark subscription = Bookmark.subscription(JOURNAL, "soak");
    return () -> {
      try (Listener listener = database.resume(subscription)) {
        List<Notification> batch = listener.poll(WAIT);
        database.write(tx -> tx.acknowledge(subscription, batch));
        count(batch, tally);
      }
    };
  }

  private Crew.Step keepCache() {
    Feed feed = database.openFeed(Ledger.CHANGES);
    feed.snapshot().forEach(row -> cache.put(feed.keyOf(row), row));
    cachedCents = cache.values().stream().mapToLong(Ledger::cents).sum();
    return () -> {
      for (RowChange change : feed.poll(WAIT)) {
        cachedCents -= Ledger.cents(requireNonNull(cache.get(change.key())));
        change.applyTo(cache);
        cachedCents += Ledger.cents(change.row().orElseThrow());
        cachedChanges.incrementAndGet();
      }
      Ledger.checkTotal(cachedCents);
    };
  }

  private static void count(List<Notification> batch, Tally tally) {
    batch.forEach(notification -> tally.count(notification.payload()));
  }
}
