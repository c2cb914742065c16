package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The anomalies that each level rules out, and those that it allows. */
class AnomalyTest extends SqlTestBase {
  private static final List<String> LEVELS =
      List.of("READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE");
  private static final int TRANSACTIONS =
      Integer.getInteger("belfry.serializable.transactions", 2000);
  private static final int KEYS = 24;

  /**
   * Each step starts with its session's letter. An outcome is all the rows and failures in order,
   * and then the table.
   */
  record Scenario(
      String name, String steps, String readCommitted, String repeatableRead, String serializable) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Scenario> scenarios() {
    return Stream.of(
        new Scenario(
            "dirty write",
            "a SET 1=11; b SET 1=12; a SET 2=21; a COMMIT; b SET 2=22; b COMMIT",
            "= 12 22",
            "40001 25P02 = 11 21",
            "40001 25P02 = 11 21"),
        new Scenario(
            "aborted read",
            "a SET 1=11; b GET 1; a ROLLBACK; b GET 1; b COMMIT",
            "10 10 = 10 20",
            "10 10 = 10 20",
            "10 10 = 10 20"),
        new Scenario(
            "intermediate read",
            "a SET 1=99; b GET 1; a SET 1=11; a COMMIT; b GET 1; b COMMIT",
            "10 11 = 11 20",
            "10 10 = 11 20",
            "10 10 = 11 20"),
        new Scenario(
            "circular information flow",
            "a SET 1=11; b SET 2=22; a GET 2; b GET 1; a COMMIT; b COMMIT",
            "20 10 = 11 22",
            "20 10 = 11 22",
            "20 10 40001 = 11 20"),
        new Scenario(
            "observed transaction vanishes",
            "a SET 1=11; a SET 2=19; b SET 1=12; a COMMIT; c GET 1; b SET 2=18; c GET 2; b COMMIT; c GET 2; c GET 1; c COMMIT",
            "11 19 18 12 = 12 18",
            "40001 11 25P02 19 19 11 = 11 19",
            "40001 11 25P02 19 19 11 = 11 19"),
        new Scenario(
            "phantom",
            "a SELECT count(*) FROM t WHERE v = 30; b INSERT INTO t VALUES (3, 30); b COMMIT; a SELECT count(*) FROM t WHERE v % 3 = 0; a COMMIT",
            "0 1 = 10 20 30",
            "0 0 = 10 20 30",
            "0 0 = 10 20 30"),
        new Scenario(
            "phantom for a write",
            "a UPDATE t SET v = v + 10; b DELETE FROM t WHERE v = 20; a COMMIT; b COMMIT",
            "= 20 30",
            "40001 = 20 30",
            "40001 = 20 30"),
        new Scenario(
            "lost update",
            "a GET 1; b GET 1; a SET 1=11; b SET 1=12; a COMMIT; b COMMIT",
            "10 10 = 12 20",
            "10 10 40001 = 11 20",
            "10 10 40001 = 11 20"),
        new Scenario(
            "read skew",
            "a GET 1; b SET 1=12; b SET 2=18; b COMMIT; a GET 2; a COMMIT",
            "10 18 = 12 18",
            "10 20 = 12 18",
            "10 20 = 12 18"),
        new Scenario(
            "write skew",
            "a SELECT sum(v) FROM t; b SELECT sum(v) FROM t; a SET 1=11; b SET 2=21; a COMMIT; b COMMIT",
            "30 30 = 11 21",
            "30 30 = 11 21",
            "30 30 40001 = 11 20"),
        new Scenario(
            "write skew on absent rows",
            "a SELECT count(*) FROM t WHERE v > 25; b SELECT count(*) FROM t WHERE v > 25; a INSERT INTO t VALUES (3, 30); b INSERT INTO t VALUES (4, 42); a COMMIT; b COMMIT",
            "0 0 = 10 20 30 42",
            "0 0 = 10 20 30 42",
            "0 0 40001 = 10 20 30"),
        new Scenario(
            "write skew by deleting",
            "a SELECT count(*) FROM t WHERE v < 25; b SELECT count(*) FROM t WHERE v < 25; a DELETE FROM t WHERE k = 1; b DELETE FROM t WHERE k = 2; a COMMIT; b COMMIT",
            "2 2 =",
            "2 2 =",
            "2 2 40001 = 20"),
        new Scenario(
            "write skew on a duplicate key",
            "a SAVEPOINT s; a INSERT INTO t VALUES (1, 0); a ROLLBACK TO s; b GET 2; b DELETE FROM t WHERE k = 1; b COMMIT; a SET 2=21; a COMMIT",
            "23505 20 = 21",
            "23505 20 = 21",
            "23505 20 40001 = 20"),
        new Scenario(
            "a reader closes the cycle",
            "a SELECT sum(v) FROM t; b SET 2=25; b COMMIT; c SELECT sum(v) FROM t; c COMMIT; a SET 1=0; a COMMIT",
            "30 35 = 0 25",
            "30 35 = 0 25",
            "30 35 40001 = 10 25"),
        new Scenario(
            "apart",
            "a SELECT v FROM t WHERE k < 2; b SELECT v FROM t WHERE k >= 2; a SET 1=11; b SET 2=21; a COMMIT; b COMMIT",
            "10 20 = 11 21",
            "10 20 = 11 21",
            "10 20 = 11 21"));
  }

  @Override
  Settings settings() {
    return Settings.defaults().with("belfry.synchronous_commit", "off");
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void eachLevelHasItsOutcome(Scenario scenario) {
    assertThat(LEVELS.stream().map(level -> play(scenario, level)))
        .containsExactly(scenario.readCommitted, scenario.repeatableRead, scenario.serializable);
  }

  @Test
  void aNotificationIsAWrite() {
    run("CREATE TABLE t (k int PRIMARY KEY)");
    run("BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT FROM t; NOTIFY empty");
    run(
        SqlSession.open(belfry, "belfry"),
        "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO t VALUES (1); COMMIT");
    assertFails("40001", "COMMIT");
  }

  @Test
  void onlySerializableTransactionsHaveNoCycle() {
    assertThat(Graphs.hasCycle(dependencies("REPEATABLE READ", 2000))).isTrue();
    MutableGraph<Integer> graph = dependencies("SERIALIZABLE", TRANSACTIONS);
    assertThat(graph.nodes()).hasSizeGreaterThanOrEqualTo(TRANSACTIONS);
    assertThat(Graphs.hasCycle(graph)).isFalse();
  }

  private String play(Scenario scenario, String level) {
    run(
        "DROP TABLE IF EXISTS t; CREATE TABLE t (k int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 10), (2, 20)");
    Map<Character, SqlSession> sessions = new HashMap<>();
    Map<Character, CompletableFuture<List<String>>> last = new HashMap<>();
    List<CompletableFuture<List<String>>> answers = new ArrayList<>();
    for (String step : scenario.steps.split("; ", -1)) {
      SqlSession session = sessions.computeIfAbsent(step.charAt(0), letter -> {
        SqlSession opened = SqlSession.open(belfry, "belfry");
        run(opened, "BEGIN ISOLATION LEVEL " + level);
        return opened;
      });
      last.getOrDefault(step.charAt(0), CompletableFuture.completedFuture(null)).join();
      String statement = step.substring(2)
          .replaceAll("^SET (\\d)=(\\d+)", "UPDATE t SET v = $2 WHERE k = $1")
          .replaceAll("^GET (\\d)", "SELECT v FROM t WHERE k = $1");
      answers.add(Sessions.start(belfry, session, statement));
      last.put(step.charAt(0), answers.get(answers.size() - 1));
    }
    List<String> outcome = new ArrayList<>();
    for (CompletableFuture<List<String>> answer : answers) {
      List<String> lines = answer.join();
      outcome.addAll(
          lines.get(0).startsWith("ERROR ")
              ? List.of(lines.get(0).substring(6))
              : lines.subList(1, lines.size()));
    }
    sessions.values().forEach(SqlSession::close);
    outcome.add("=");
    outcome.addAll(run("SELECT v FROM t ORDER BY k"));
    return String.join(" ", outcome);
  }

  /** A key as one transaction has written it. An absent row is that of transaction 0. */
  private record Version(int key, int writer) {}

  private record Done(int id, List<Version> read, Version replaced) {}

  /**
   * Who must come before whom, among transactions that each read a range and mostly write one key.
   */
  private MutableGraph<Integer> dependencies(String level, int count) {
    run("DROP TABLE IF EXISTS r; CREATE TABLE r (k int PRIMARY KEY, writer int, previous int)");
    Queue<Done> history = new ConcurrentLinkedQueue<>();
    AtomicInteger ids = new AtomicInteger();
    AtomicInteger left = new AtomicInteger(count);
    IntStream.range(0, 4)
        .mapToObj(seed -> CompletableFuture.runAsync(
            () -> work(level, new Random(seed), ids, left, history),
            task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    Map<Version, Integer> replacers = new HashMap<>();
    history.stream()
        .filter(done -> done.replaced != null)
        .forEach(done -> assertThat(replacers.put(done.replaced, done.id)).isNull());
    MutableGraph<Integer> graph = GraphBuilder.directed().build();
    for (Done done : history) {
      for (Version seen :
          Stream.concat(done.read.stream(), Stream.ofNullable(done.replaced)).toList()) {
        graph.putEdge(seen.writer, done.id);
        int replacer = replacers.getOrDefault(seen, done.id);
        if (replacer != done.id) {
          graph.putEdge(done.id, replacer);
        }
      }
    }
    return graph;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding only makes transactions overlap more often.
  private void work(
      String level, Random random, AtomicInteger ids, AtomicInteger left, Queue<Done> history) {
    SqlSession session = SqlSession.open(belfry, "belfry");
    while (left.get() > 0) {
      int id = ids.incrementAndGet();
      int base = id / 200 * KEYS; // so that absent rows keep being read
      int first = base + random.nextInt(KEYS);
      int written = base + random.nextInt(KEYS);
      try {
        run(session, "BEGIN ISOLATION LEVEL " + level);
        Map<Object, Object> found = new HashMap<>();
        session
            .query("SELECT k, writer FROM r WHERE k BETWEEN $1 AND $2", first, first + 5)
            .forEach(row -> found.put(row.get(0), row.get(1)));
        Thread.yield();
        Version replaced = random.nextInt(4) == 0
            ? null
            : new Version(written, (int) session
                .query(
                    "INSERT INTO r VALUES ($1, $2, 0) ON CONFLICT (k) DO UPDATE SET writer = $2, previous = r.writer RETURNING previous",
                    written,
                    id)
                .get(0)
                .get(0));
        run(session, "COMMIT");
        history.add(new Done(
            id,
            IntStream.rangeClosed(first, first + 5)
                .mapToObj(key -> new Version(key, (int) found.getOrDefault(key, 0)))
                .toList(),
            replaced));
        left.decrementAndGet();
      } catch (BelfryException e) {
        assertThat(e.code()).isEqualTo("40001");
        run(session, "ROLLBACK");
      }
    }
  }
}
