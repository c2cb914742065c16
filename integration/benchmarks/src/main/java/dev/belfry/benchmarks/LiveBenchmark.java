package dev.belfry.benchmarks;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.Belfry;
import dev.belfry.api.Notification;
import dev.belfry.pgwire.Gateway;
import dev.belfry.sql.api.LiveQuery;
import dev.belfry.sql.api.Sql;
import dev.belfry.sql.session.Query;
import dev.belfry.sql.session.SqlSession;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Measures what 10,000 live queries cost the commits, and how soon a change under a grouped join of
 * a million rows arrives. The arguments are an empty directory and, optionally, {@code commits} or
 * {@code latency} for only that part. {@code integration/live/pglite.mjs} does the same work.
 */
public final class LiveBenchmark {

  private static final int CUSTOMERS = 10_000;
  private static final int SESSIONS = 100;
  private static final int SMALL_TABLE_ROWS = 100_000;
  private static final int LARGE_TABLE_ROWS = 1_000_000;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 7;
  private static final Duration ROUND = Duration.ofMillis(700);
  private static final int CHANGES = 3000;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final String UPDATE = "UPDATE orders SET cents = cents + 1 WHERE id = $1";
  private static final String GROUPED_JOIN = """
      SELECT c.region, count(*), sum(o.cents), max(o.cents)
      FROM orders o JOIN customers c ON c.id = o.customer GROUP BY c.region""";

  private LiveBenchmark() {}

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      throw new IllegalArgumentException("usage: LiveBenchmark EMPTY_DIRECTORY [commits|latency]");
    }
    if (args.length == 1 || args[1].equals("commits")) {
      measureCommits(Path.of(args[0], "commits"));
    }
    if (args.length == 1 || args[1].equals("latency")) {
      measureLatency(Path.of(args[0], "latency"));
    }
  }

  /** Every commit changes the result of one subscription, whose receiver reads that. */
  private static void measureCommits(Path directory) {
    try (Belfry belfry = Belfry.open(directory);
        Writer writer = new Writer(belfry, SMALL_TABLE_ROWS)) {
      for (String flush : List.of("on", "off")) {
        writer.sql.query("SET synchronous_commit = " + flush);
        double[] alone = new double[ROUNDS];
        double[] watched = new double[ROUNDS];
        double[] shares = new double[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
          int slot = Math.max(0, round);
          alone[slot] = commitsPerSecond(writer);
          try (Receivers receivers = new Receivers(belfry)) {
            watched[slot] = commitsPerSecond(writer);
            receivers.awaitTotal(
                (Long) writer.sql.query("SELECT sum(cents) FROM orders").get(0).get(0));
          }
          shares[slot] = watched[slot] / alone[slot];
        }
        System.out.printf(
            "Belfry, synchronous_commit %-3s: %,.0f commits/s alone, %,.0f with %,d live queries (%.0f%%)%n",
            flush, median(alone), median(watched), CUSTOMERS, 100 * median(shares));
      }
    }
  }

  private static double commitsPerSecond(Writer writer) {
    long start = System.nanoTime();
    long commits = 0;
    for (; System.nanoTime() - start < ROUND.toNanos(); commits++) {
      writer.changeOneRow();
    }
    return commits * 1e9 / (System.nanoTime() - start);
  }

  /** Sessions that listen to each customer's orders, and add up the cents that they hear of. */
  private static final class Receivers implements AutoCloseable {

    private final List<Sql> sessions = new ArrayList<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final AtomicLong total = new AtomicLong();
    private final Semaphore syncs = new Semaphore(0);

    Receivers(Belfry belfry) {
      for (int first = 0; first < CUSTOMERS; first += CUSTOMERS / SESSIONS) {
        Sql session = Sql.open(belfry, "belfry");
        sessions.add(session);
        var unused = session.session().listener().subscribe(thread, this::hear);
        for (int customer = first; customer < first + CUSTOMERS / SESSIONS; customer++) {
          session.query(
              "LISTEN c" + customer + " FOR SELECT id, cents FROM orders WHERE customer = $1",
              customer);
        }
      }
      syncs.acquireUninterruptibly(CUSTOMERS);
    }

    void awaitTotal(long expected) {
      while (total.get() != expected) {
        if (!Uninterruptibles.tryAcquireUninterruptibly(syncs, PATIENCE)) {
          throw new IllegalStateException("the receivers have " + total + ", not " + expected);
        }
      }
    }

    @Override
    public void close() {
      sessions.forEach(Sql::close);
      thread.shutdown();
    }

    private void hear(Notification notification) {
      String payload = notification.payload();
      if (payload.endsWith("}}")) {
        long cents =
            Long.parseLong(payload, payload.lastIndexOf(' ') + 1, payload.length() - 2, 10);
        total.addAndGet(payload.startsWith("{\"op\": \"insert") ? cents : -cents);
      } else {
        syncs.release();
      }
    }
  }

  /** Commits through prepared statements, so that little but the commit is timed. */
  private static final class Writer implements AutoCloseable {

    final SqlSession sql;

    private final SplittableRandom random = new SplittableRandom(1);
    private final int orders;
    private final Query begin;
    private final Query update;
    private final Query commit;

    Writer(Belfry belfry, int orders) {
      this.sql = SqlSession.open(belfry, "belfry");
      this.orders = orders;
      fill(sql, orders);
      this.begin = prepare("BEGIN");
      this.update = prepare(UPDATE);
      this.commit = prepare("COMMIT");
    }

    void changeOneRow() {
      sql.execute(begin).close();
      sql.execute(update, 1 + random.nextInt(orders)).close();
      sql.execute(commit).close();
    }

    @Override
    public void close() {
      sql.close();
    }

    private Query prepare(String statement) {
      return sql.prepare(sql.parse(statement).get(0), List.of());
    }
  }

  private static void measureLatency(Path directory) throws Exception {
    try (Belfry belfry = Belfry.open(directory);
        Writer writer = new Writer(belfry, LARGE_TABLE_ROWS);
        Sql reader = Sql.open(belfry, "belfry");
        Gateway gateway = Gateway.start(belfry, "belfry")) {
      double again = medianMillis(ROUNDS, () -> reader.query(GROUPED_JOIN));
      System.out.printf("Belfry, running the grouped join again: %.1f ms%n", again);
      long start = System.nanoTime();
      try (LiveQuery live = reader.subscribe(GROUPED_JOIN)) {
        int rows = live.poll(PATIENCE).orElseThrow().inserted().size();
        System.out.printf(
            "Belfry, the first %d rows: %.0f ms%n", rows, (System.nanoTime() - start) / 1e6);
        reportArrival("in Java", writer, again, () -> {
          writer.changeOneRow();
          return live.poll(PATIENCE).orElseThrow();
        });
      }
      try (Connection client = DriverManager.getConnection(gateway.jdbcUrl(), "belfry", "belfry");
          Statement listen = client.createStatement()) {
        listen.execute("LISTEN totals FOR " + GROUPED_JOIN);
        awaitSync(client);
        reportArrival("at pgjdbc", writer, again, () -> {
          writer.changeOneRow();
          return awaitSync(client);
        });
      }
    }
  }

  private static void reportArrival(String where, Writer writer, double again, Callable<?> change)
      throws Exception {
    for (String flush : List.of("on", "off")) {
      writer.sql.query("SET synchronous_commit = " + flush);
      double millis = medianMillis(CHANGES, change);
      System.out.printf(
          "Belfry, synchronous_commit %-3s: from an UPDATE's start to its sync %s %.3f ms (%,.0f times sooner)%n",
          flush, where, millis, again / millis);
    }
  }

  private static PGNotification awaitSync(Connection client) throws SQLException {
    while (true) {
      PGNotification[] heard = client.unwrap(PGConnection.class).getNotifications(0);
      if (heard.length > 0 && !heard[heard.length - 1].getParameter().endsWith("}}")) {
        return heard[heard.length - 1];
      }
    }
  }

  private static void fill(SqlSession sql, int orders) {
    sql.run("""
        CREATE TABLE customers (id int PRIMARY KEY, region text);
        CREATE TABLE orders (id int PRIMARY KEY, customer int, cents int);
        INSERT INTO customers SELECT i, 'r' || i %% 20 FROM generate_series(0, %1$d - 1) i;
        INSERT INTO orders SELECT i, i %% %1$d, i %% 9973 FROM generate_series(1, %2$d) i;
        CREATE INDEX ON orders (customer)""".formatted(CUSTOMERS, orders), result -> {});
  }

  private static double medianMillis(int times, Callable<?> work) throws Exception {
    double[] millis = new double[times];
    for (int i = 0; i < times; i++) {
      long start = System.nanoTime();
      work.call();
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    return median(millis);
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
