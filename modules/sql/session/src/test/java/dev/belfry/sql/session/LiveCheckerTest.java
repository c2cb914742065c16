package dev.belfry.sql.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Settings;
import dev.belfry.api.TrackedChanges;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.testkit.support.TestSize;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds generated live queries to the same queries run on the snapshot of each difference, under
 * concurrent writes, rollbacks, bulk loads, truncations and swaps of plugins.
 * {@code -Dbelfry.live.queries=10000} sets how many, and {@code -Dbelfry.seed} which.
 */
class LiveCheckerTest {

  private static final int QUERIES = TestSize.of("belfry.live.queries", 80, 240);
  private static final long SEED = Long.getLong("belfry.seed", 1);
  private static final int QUERIES_PER_ROUND = 40;
  private static final int SESSIONS = 4;
  private static final int WRITERS = 2;
  private static final int TRANSACTIONS_PER_WRITER = 20;
  private static final int IDS = 60;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** What concurrent writers must expect. */
  private static final Set<String> CONFLICTS = Set.of("23505", "40P01", "40001");

  private record Seen(long commitNumber, Multiset<List<String>> rows) {}

  /** A live query, with its result at each difference. */
  private static final class Follower {
    final String query;
    final int value;
    final LiveFeed feed;
    final Multiset<List<String>> rows = HashMultiset.create();
    final List<Seen> history = new ArrayList<>();

    Follower(SqlSession session, String query, int value) {
      this.query = query;
      this.value = value;
      this.feed = session.subscribe(query, value);
    }

    boolean poll(Duration timeout) {
      LiveFeed.Change change = feed.poll(timeout);
      if (change != null) {
        change
            .deleted()
            .forEach(row -> assertThat(rows.remove(row.texts()))
                .as("%s has %s", this, row.texts())
                .isTrue());
        change.inserted().forEach(row -> rows.add(row.texts()));
        history.add(new Seen(change.commitNumber(), HashMultiset.create(rows)));
      }
      return change != null;
    }

    @Override
    public String toString() {
      return "seed " + SEED + ", $1 = " + value + ": " + query;
    }
  }

  @TempDir
  Path folder;

  private Belfry belfry;
  private ChangeTracker commits;

  /** A transaction on each commit's snapshot. Commits are made under its monitor. */
  private final NavigableMap<Long, SqlSession> snapshots = new TreeMap<>();

  /**
   * The lowest number that each of those commits may have. Swaps and new indexes commit too, so it
   * may be below the snapshot's.
   */
  private final Map<Long, Long> lowestNumbers = new HashMap<>();

  /** For each session, a query that every commit changes, which shows how far that session is. */
  private List<LiveFeed> ticks = List.of();

  private final List<Follower> followers = new CopyOnWriteArrayList<>();
  private long differences;
  private int incremental;
  private int beforeTheirSnapshots;

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void everyDifferenceLeavesTheResultOfItsSnapshot() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    Settings settings = Settings.of(Map.of("belfry.synchronous_commit", "off"));
    try (Belfry opened = Belfry.open(folder, settings);
        ChangeTracker tracker = opened.database("belfry").track(() -> {});
        SqlSession sql = SqlSession.open(opened, "belfry")) {
      belfry = opened;
      commits = tracker;
      SqlTestBase.run(sql, RandomLiveQueries.SCHEMA + "CREATE TABLE ticks (tick int)");
      for (int round = 0; round * QUERIES_PER_ROUND < QUERIES; round++) {
        checkRound(new Random(SEED * 1_000_003 + round), sql, threads);
        if (round % 25 == 24) {
          System.out.printf(
              "%d queries so far; %d differences came before their snapshot was taken%n",
              (round + 1) * QUERIES_PER_ROUND, beforeTheirSnapshots);
        }
      }
    } finally {
      threads.shutdownNow();
    }
    System.out.printf(
        "%d queries, %d of them incremental; %d differences checked%n",
        QUERIES, incremental, differences);
    assertThat(incremental).isGreaterThan(QUERIES / 2);
    assertThat(differences).isGreaterThan(2L * QUERIES);
  }

  private void checkRound(Random random, SqlSession sql, ExecutorService threads) throws Exception {
    RandomLiveQueries queries = new RandomLiveQueries(random);
    for (String table : RandomLiveQueries.TABLES) {
      SqlTestBase.run(sql, "DELETE FROM " + table);
      load(sql, table, 0, IDS * 3 / 4, queries);
    }
    noteCommit();
    List<SqlSession> sessions =
        Stream.generate(() -> SqlSession.open(belfry, "belfry")).limit(SESSIONS).toList();
    ticks = sessions.stream()
        .map(one -> one.subscribe("SELECT count(*) FROM ticks"))
        .toList();
    followers.clear();
    List<Future<?>> running = new ArrayList<>();
    for (int i = 0; i < QUERIES_PER_ROUND; i++) {
      if (i == QUERIES_PER_ROUND * 3 / 4) { // the rest start among the commits
        followers.forEach(follower -> follower.poll(PATIENCE));
        startWriters(random, threads, running);
      }
      String query = queries.query();
      Object way = sql.query("EXPLAIN LISTEN q FOR " + query, 0).get(0).get(0);
      incremental += way.equals("Live Query: incremental") ? 1 : 0;
      followers.add(new Follower(sessions.get(i % SESSIONS), query, random.nextInt(8)));
    }
    for (Future<?> writer : running) {
      writer.get();
    }
    followers.forEach(this::check);
    sessions.forEach(SqlSession::close);
    snapshots.values().forEach(SqlSession::close);
    snapshots.clear();
    lowestNumbers.clear();
  }

  private void startWriters(Random random, ExecutorService threads, List<Future<?>> running) {
    for (int writer = 0; writer < WRITERS; writer++) {
      Random own = new Random(random.nextLong());
      running.add(threads.submit(() -> write(own)));
    }
    Random own = new Random(random.nextLong());
    running.add(threads.submit(() -> swapPlugin(own)));
  }

  private void check(Follower follower) {
    Multiset<List<String>> last = resultAt(Long.MAX_VALUE, follower);
    while (follower.history.isEmpty() || !follower.rows.equals(last)) {
      assertThat(follower.poll(PATIENCE))
          .as("%s comes from %s to %s", follower, follower.rows, last)
          .isTrue();
    }
    for (Seen seen : follower.history) {
      Long next = snapshots.higherKey(seen.commitNumber);
      if (next != null
          && lowestNumbers.get(next) <= seen.commitNumber
          && seen.rows.equals(resultAt(next, follower))) {
        beforeTheirSnapshots++;
        continue;
      }
      assertThat((Object) seen.rows)
          .as("%s at commit %d", follower, seen.commitNumber)
          .isEqualTo(resultAt(seen.commitNumber, follower));
    }
    differences += follower.history.size();
  }

  private Multiset<List<String>> resultAt(long commitNumber, Follower follower) {
    SqlSession snapshot = snapshots.floorEntry(commitNumber).getValue();
    Multiset<List<String>> rows = HashMultiset.create();
    Query query = snapshot.prepare(snapshot.parse(follower.query).get(0), List.of());
    try (Result result = snapshot.execute(query, follower.value)) {
      while (result.next()) {
        rows.add(
            IntStream.range(0, result.columns().size()).mapToObj(result::text).toList());
      }
    }
    return rows;
  }

  private void write(Random random) {
    RandomLiveQueries values = new RandomLiveQueries(random);
    try (SqlSession sql = SqlSession.open(belfry, "belfry")) {
      for (int i = 0; i < TRANSACTIONS_PER_WRITER; i++) {
        try {
          sql.query("BEGIN");
          for (int left = 1 + random.nextInt(3); left > 0; left--) {
            writeOnce(sql, random, values);
          }
          if (random.nextInt(6) == 0) {
            sql.query("ROLLBACK");
            continue;
          }
          sql.query("INSERT INTO ticks DEFAULT VALUES");
          commit(sql, random.nextInt(4) > 0);
        } catch (BelfryException e) {
          assertThat(e.code()).as(e.getMessage()).isIn(CONFLICTS);
          sql.query("ROLLBACK");
        }
      }
    }
  }

  /** Some commits are followed alone, and others in a burst. */
  private void commit(SqlSession sql, boolean isAwaited) {
    synchronized (snapshots) {
      long before = newestCommit();
      sql.query("COMMIT");
      lowestNumbers.put(noteCommit(), before + 1);
      for (LiveFeed tick : isAwaited ? ticks : List.<LiveFeed>of()) {
        while (tick.poll(PATIENCE).commitNumber() <= before) {}
      }
      followers.forEach(follower -> follower.poll(Duration.ZERO));
    }
  }

  private void writeOnce(SqlSession sql, Random random, RandomLiveQueries values) {
    String table = RandomLiveQueries.TABLES.get(random.nextInt(RandomLiveQueries.TABLES.size()));
    int id = random.nextInt(IDS);
    String where = " WHERE "
        + values.pick(
            "id = " + id,
            "id = " + id,
            "id = " + id,
            "k = " + id % 8,
            "id < " + id / 2,
            "v > " + (id / 2 + 10));
    int kind = random.nextInt(40);
    if (kind == 0) {
      sql.query("TRUNCATE " + table);
      load(sql, table, 0, id, values);
    } else if (kind < 4) {
      sql.query("DELETE FROM " + table + " WHERE id >= " + id);
      load(sql, table, id, IDS, values);
    } else if (kind < 6) {
      SqlTestBase.run(sql, "SAVEPOINT s; DELETE FROM " + table + "; ROLLBACK TO s");
    } else if (kind < 12) {
      sql.query("DELETE FROM " + table + where);
    } else if (kind < 22) {
      sql.query(
          "INSERT INTO %s VALUES (%s) ON CONFLICT DO NOTHING".formatted(table, values.row(id)));
    } else if (kind < 32) {
      sql.query("UPDATE %s SET (id, k, g, n, v) = (%s) WHERE id = %d"
          .formatted(table, values.row(id), id));
    } else {
      sql.query("UPDATE " + table + " SET "
          + values.pick("v = v - 3", "k = (k + 1) % 8", "g = 'a'", "v = v", "id = (id + 31) % 67")
          + where);
    }
  }

  private static void load(
      SqlSession sql, String table, int from, int to, RandomLiveQueries values) {
    byte[] rows = IntStream.range(from, to)
        .mapToObj(id -> values.row(id).replace(" ", "").replace("'", "") + "\n")
        .collect(joining())
        .getBytes(UTF_8);
    sql.run("COPY " + table + " FROM STDIN (FORMAT csv, NULL 'NULL')", copy -> {
      copy.write(rows, 0, rows.length);
      copy.finishCopy();
    });
  }

  private void swapPlugin(Random random) {
    LockSupport.parkNanos(random.nextInt(30) * 1_000_000L);
    switch (random.nextInt(4)) {
      case 0 -> toggle("index", "nbtree", "memory");
      case 1 -> toggle("scan", "handoff", "partition");
      case 2 -> {
        SqlExtension passing = new SqlExtension() {};
        InstalledExtensions.add(passing);
        InstalledExtensions.POINT.remove(passing);
      }
      default -> {
        try (SqlSession sql = SqlSession.open(belfry, "belfry")) {
          SqlTestBase.run(sql, "DROP INDEX IF EXISTS extra; CREATE INDEX extra ON c (k, v)");
        }
      }
    }
  }

  private void toggle(String slot, String first, String second) {
    belfry
        .management()
        .usePlugin(slot, belfry.management().pluginInUse(slot).equals(first) ? second : first);
  }

  private long noteCommit() {
    SqlSession snapshot = SqlSession.open(belfry, "belfry");
    SqlTestBase.run(snapshot, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    long number = newestCommit();
    Optional.ofNullable(snapshots.put(number, snapshot)).ifPresent(SqlSession::close);
    return number;
  }

  private long newestCommit() {
    try (TrackedChanges now = commits.take()) {
      return now.snapshot().commitNumber();
    }
  }
}
