package dev.belfry.benchmarks.soak;

import static dev.belfry.benchmarks.soak.Ledger.ACCOUNTS;
import static dev.belfry.benchmarks.soak.Ledger.ACCOUNT_COUNT;
import static dev.belfry.benchmarks.soak.Ledger.CENTS;
import static dev.belfry.benchmarks.soak.Ledger.EVENTS;
import static dev.belfry.benchmarks.soak.Ledger.JOURNAL;

import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLongArray;

/** A writer and a notifier in Java, and the same over the wire. Each numbers its commits. */
final class Senders {
  static final int COUNT = 4;

  /** The writers come first. */
  static final int WRITERS = 2;

  private static final int WRITER_REST_MILLIS = 15;
  private static final int NOTIFIER_REST_MILLIS = 8;
  private static final String PADDING = "x".repeat(200);

  private interface Commit {
    void send(String payload) throws SQLException;
  }

  private interface Transfer {
    void commit(long from, long to, long cents, String payload) throws SQLException;
  }

  private final Ledger ledger;
  private final Wire wire;
  private final AtomicLongArray committed = new AtomicLongArray(COUNT);

  Senders(Ledger ledger, Wire wire) {
    this.ledger = ledger;
    this.wire = wire;
  }

  /** The commits of one sender that have returned. */
  long committed(int sender) {
    return committed.get(sender);
  }

  long transfers() {
    return committed(0) + committed(1);
  }

  /** The clients stay open until the engine closes. */
  void start(Crew crew) throws SQLException {
    send(crew, "java-writer", 0, atRandom(0, javaTransfer()));
    send(crew, "wire-writer", 1, atRandom(1, wireTransfer()));
    Session session = ledger.database.openSession();
    send(crew, "java-notifier", 2, payload -> session.write(tx -> tx.publish(EVENTS, payload)));
    PreparedStatement notify = wire.connect().prepareStatement("SELECT pg_notify(?, ?)");
    send(crew, "wire-notifier", 3, payload -> publish(notify, EVENTS, payload));
  }

  private void send(Crew crew, String name, int sender, Commit commit) {
    crew.repeat(name, sender < WRITERS ? WRITER_REST_MILLIS : NOTIFIER_REST_MILLIS, () -> {
      commit.send(Tally.payload(sender, committed(sender), PADDING));
      committed.incrementAndGet(sender);
    });
  }

  /** Accounts are locked in ascending order, so there is no deadlock. */
  private Commit atRandom(long seed, Transfer transfer) {
    SplittableRandom random = new SplittableRandom(seed);
    return payload -> {
      int from = random.nextInt(ACCOUNT_COUNT - 1);
      int to = random.nextInt(from + 1, ACCOUNT_COUNT);
      long cents = random.nextLong(1, 100);
      transfer.commit(from, to, cents, payload);
      ledger.moved(from, -cents);
      ledger.moved(to, cents);
    };
  }

  private Transfer javaTransfer() {
    Session session = ledger.database.openSession();
    return (from, to, cents, payload) -> session.write(tx -> {
      add(tx, from, -cents);
      add(tx, to, cents);
      tx.publish(EVENTS, payload);
      tx.publish(JOURNAL, payload);
    });
  }

  private Transfer wireTransfer() throws SQLException {
    Connection connection = wire.connect();
    connection.setAutoCommit(false);
    PreparedStatement update =
        connection.prepareStatement("UPDATE accounts SET cents = cents + ? WHERE id = ?");
    PreparedStatement notify = connection.prepareStatement("SELECT pg_notify(?, ?)");
    return (from, to, cents, payload) -> {
      add(update, from, -cents);
      add(update, to, cents);
      publish(notify, EVENTS, payload);
      publish(notify, JOURNAL, payload);
      connection.commit();
    };
  }

  private static void add(WriteTransaction tx, long id, long cents) {
    tx.update(
        tx.get(ACCOUNTS, id).orElseThrow(),
        row -> row.toBuilder().set(CENTS, Ledger.cents(row) + cents).build());
  }

  private static void add(PreparedStatement update, long id, long cents) throws SQLException {
    update.setLong(1, cents);
    update.setLong(2, id);
    update.executeUpdate();
  }

  private static void publish(PreparedStatement notify, String channel, String payload)
      throws SQLException {
    notify.setString(1, channel);
    notify.setString(2, payload);
    notify.executeQuery().close();
  }
}
