package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.Settings;
import dev.belfry.api.Subscription;
import dev.belfry.sql.api.Difference;
import dev.belfry.sql.api.LiveQuery;
import dev.belfry.sql.api.LiveResult;
import dev.belfry.sql.api.LiveRow;
import dev.belfry.sql.api.Sql;
import dev.belfry.sql.executor.live.LiveQueries;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.SqlExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** LISTEN FOR as a client hears it, and the same in Java. */
class LiveQueryTest extends SqlTestBase {

  private static final Duration LONG = Duration.ofSeconds(20);
  private static final String SYNC = "{\"op\": \"sync\"}";

  private SqlSession writer;

  @Override
  Settings settings() {
    return Settings.of(Map.of(
        "belfry.synchronous_commit",
        "off",
        "belfry.memory",
        "64MB",
        "belfry.transaction_memory",
        "1MB"));
  }

  @BeforeEach
  void createTable() {
    writer = SqlSession.open(belfry, "belfry");
    write(
        "CREATE TABLE t (id int PRIMARY KEY, k int, s text); INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b')");
  }

  @Test
  void rowsComeFirstAndThenDifferencesEachWithItsSync() {
    sql.query("LISTEN q FOR SELECT s, id FROM t WHERE k = $1", 1);
    assertThat(hear(sql)).containsExactly(insert("{\"s\": \"a\", \"id\": 1}"), SYNC);
    write("UPDATE t SET s = 'other' WHERE k = 2");
    write("UPDATE t SET s = 'x\"y' WHERE k = 1");
    assertThat(hear(sql))
        .containsExactly(
            delete("{\"s\": \"a\", \"id\": 1}"), insert("{\"s\": \"x\\\"y\", \"id\": 1}"), SYNC);
  }

  @Test
  void rowIsWhatToJsonbGives() {
    String query = """
        SELECT 1 AS twice, 2.50 AS twice, 1e300::float8 AS "é", 'NaN'::numeric AS b, true AS aa,
          E'a\\n\\001"' AS "q""\t", '{"z": 1,"a": [2]}'::json AS j, ARRAY[[1], [NULL::int]] AS list, t AS whole,
          ROW(1, 'x') AS r, '1 day'::interval AS i, '\\\\x01'::bytea AS bytes, NULL AS nothing,
          'x'::char(3) AS c, '2020-01-02 03:04'::timestamptz AS at, 'unknown' AS u
        FROM t WHERE id = 1""";
    String expected = run("SELECT to_jsonb(q) FROM (" + query + ") q").get(0);
    run("LISTEN q FOR " + query);
    assertThat(hear(sql)).containsExactly(insert(expected), SYNC);
  }

  @Test
  void watchesValuesOfAnyType() {
    write(
        "CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TABLE m (e mood, c char(3), d date, u uuid, v varchar(4))");
    sql.query(
        "LISTEN q FOR SELECT v FROM m WHERE e = $1 AND c = $2 AND d = ANY ($3) AND u = $4 AND v = $5",
        "glad",
        "x ",
        "{2020-01-01,2020-01-02}",
        new UUID(0, 1),
        "v");
    assertThat(hear(sql)).containsExactly(SYNC);
    writer.query("INSERT INTO m VALUES ('glad', 'x', '2020-01-02', $1, 'v')", new UUID(0, 1));
    assertThat(hear(sql)).containsExactly(insert("{\"v\": \"v\"}"), SYNC);
  }

  @Test
  void emptyResultHasItsSyncAndRepeatedRowsAreRepeated() {
    run("LISTEN q FOR SELECT 0 AS z FROM t WHERE id > 2");
    assertThat(hear(sql)).containsExactly(SYNC);
    write("INSERT INTO t VALUES (3), (4)");
    assertThat(hear(sql)).containsExactly(insert("{\"z\": 0}"), insert("{\"z\": 0}"), SYNC);
  }

  @Test
  void numbersThatPrintDifferentlyAreDifferentRows() {
    write("CREATE TABLE m (n numeric); INSERT INTO m VALUES (1.0), (1.00)");
    run("LISTEN q FOR SELECT n, sum(n) FROM m GROUP BY n");
    hear(sql);
    write("DELETE FROM m WHERE n::text = '1.0'");
    assertThat(hear(sql)).contains(insert("{\"n\": 1.00, \"sum\": 1.00}"));
    write("UPDATE m SET n = 1");
    assertThat(hear(sql)).contains(insert("{\"n\": 1, \"sum\": 1}"));
  }

  @Test
  void takesEffectAtCommitAsListenDoes() {
    run("BEGIN; LISTEN gone FOR SELECT 1; ROLLBACK");
    run("BEGIN; CREATE TABLE own (x int); LISTEN q FOR TABLE own; INSERT INTO own VALUES (5)");
    run("SAVEPOINT s; LISTEN undone FOR SELECT 1; UNLISTEN q; ROLLBACK TO s");
    assertThat(listening()).isEmpty();
    run("COMMIT");
    assertThat(listening()).containsExactly("q");
    assertThat(hear(sql)).containsExactly(insert("{\"x\": 5}"), SYNC);
    assertFails("42710", "LISTEN q FOR SELECT 1");
    run("UNLISTEN q; LISTEN q FOR SELECT 1 AS one; LISTEN plain");
    assertThat(hear(sql)).containsExactly(insert("{\"one\": 1}"), SYNC);
    assertThat(listening()).containsExactly("plain", "q");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNLISTEN q", "UNLISTEN *", "DISCARD ALL"})
  void ends(String statement) {
    run("LISTEN q FOR TABLE t");
    run(statement);
    assertThat(listening()).isEmpty();
    write("DELETE FROM t");
    run("LISTEN next FOR SELECT");
    assertThat(hear(sql)).containsExactly(insert("{}"), SYNC);
  }

  @Test
  void keepsTheSettingsThatItBeganWith() {
    run(
        "SET TimeZone = 'Asia/Tokyo'; SET app.k = '2'; CREATE TEMP TABLE own (at timestamptz, k int)");
    run(
        "LISTEN q FOR SELECT at FROM own WHERE k = current_setting('app.k')::int AND at > '2000-01-01 EST'");
    hear(sql);
    run("RESET ALL; INSERT INTO own VALUES ('2020-01-01 00:00Z', 2)");
    assertThat(hear(sql)).containsExactly(insert("{\"at\": \"2020-01-01T09:00:00+09:00\"}"), SYNC);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
      DELETE FROM t RETURNING id                                | write
      WITH d AS (DELETE FROM t RETURNING id) TABLE d            | write
      SELECT * FROM t FOR SHARE                                 | lock
      SELECT 1 WHERE EXISTS (SELECT FROM t FOR UPDATE)          | lock
      SELECT random() FROM t                                    | random
      SELECT * FROM t WHERE id < extract(day FROM now())        | now
      SELECT current_date                                       | current_date
      SELECT 'today'::date                                      | clock
      SELECT relname FROM pg_class                              | pg_class
      SELECT * FROM t WHERE k = pg_backend_pid()                | pg_backend_pid
      SELECT txid_current()                                     | txid_current
      """)
  void refusesByName(String query, String name) {
    assertThat(assertFails("0A000", "LISTEN q FOR " + query)).hasMessageContaining(name);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      DROP TABLE t                                                     | 42P01
      ALTER TABLE t RENAME TO u                                        | 42P01
      ALTER TABLE t ADD extra int                                      | 55000
      ALTER TABLE t DROP k                                             | 42703
      ALTER TABLE t ALTER k TYPE bigint                                | 55000
      DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, k int, s text); GRANT SELECT ON t TO readers | 55000
      REVOKE SELECT ON t FROM readers                                  | 42501
      REVOKE readers FROM ann                                          | 42501
      UPDATE t SET k = 0                                               | 22012
      """)
  void endsWithAnError(String cause, String code) {
    write("CREATE ROLE readers; CREATE USER ann IN ROLE readers; GRANT SELECT ON t TO readers");
    try (SqlSession ann = SqlSession.open(belfry, "belfry", "ann")) {
      run(ann, "LISTEN q FOR SELECT 10 / k AS tenth FROM t");
      hear(ann);
      write(cause);
      assertThat(hear(ann))
          .singleElement()
          .asString()
          .startsWith("{\"op\": \"error\", \"code\": \"" + code);
      assertThat(run(ann, "SELECT pg_listening_channels()")).isEmpty();
    }
  }

  @Test
  void outlastsIndexesTruncationLoadsAndSpills() {
    run("LISTEN q FOR SELECT count(*) AS n, max(id) AS top FROM t WHERE k = 1");
    hear(sql);
    write("CREATE INDEX ON t (k); CREATE INDEX ON t (lower(s)); GRANT SELECT ON t TO PUBLIC");
    write("INSERT INTO t SELECT i, i % 2, repeat('x', 100) FROM generate_series(3, 20000) i");
    assertThat(hear(sql)).contains(insert("{\"n\": 10000, \"top\": 19999}"));
    write("DELETE FROM t WHERE id > 100");
    assertThat(hear(sql)).contains(insert("{\"n\": 50, \"top\": 99}"));
    write("TRUNCATE t");
    assertThat(hear(sql)).contains(insert("{\"n\": 0, \"top\": null}"));
  }

  @Test
  void followsPartitionsAndTheTablesThatFunctionsComeToRead() {
    write("""
        CREATE TABLE p (x int) PARTITION BY LIST (x);
        CREATE TABLE p1 (x int); INSERT INTO p1 VALUES (1);
        CREATE FUNCTION f(x int) RETURNS text STABLE LANGUAGE plpgsql
          AS 'BEGIN RETURN (SELECT s FROM t WHERE id = x); END'""");
    run("LISTEN q FOR SELECT f(x) FROM p");
    assertThat(hear(sql)).containsExactly(SYNC);
    write("ALTER TABLE p ATTACH PARTITION p1 FOR VALUES IN (1)");
    assertThat(hear(sql)).containsExactly(insert("{\"f\": \"a\"}"), SYNC);
    write("UPDATE t SET s = 'z'");
    assertThat(hear(sql)).contains(insert("{\"f\": \"z\"}"));
    write(
        "CREATE OR REPLACE FUNCTION f(x int) RETURNS text STABLE LANGUAGE plpgsql AS 'BEGIN RETURN now(); END'");
    assertThat(hear(sql)).singleElement().asString().contains("0A000", "clock");
  }

  @Test
  void aFunctionMayReadNoSystemRelationEither() {
    write("""
        CREATE FUNCTION sessions() RETURNS int8 STABLE LANGUAGE plpgsql
          AS 'BEGIN RETURN (SELECT count(*) FROM pg_stat_activity); END';
        CREATE VIEW sizes AS SELECT n_live_tup FROM pg_stat_user_tables;
        CREATE FUNCTION size() RETURNS int8 STABLE LANGUAGE sql AS 'SELECT 1; TABLE sizes';
        CREATE FUNCTION home() RETURNS bool STABLE LANGUAGE plpgsql
          AS $$BEGIN RETURN 'pg_class'::regclass = to_regclass('pg_class'); END$$""");
    run("LISTEN q FOR SELECT sessions()");
    assertThat(hear(sql)).singleElement().asString().contains("0A000", "pg_stat_activity");
    run("LISTEN r FOR SELECT size()");
    assertThat(hear(sql)).singleElement().asString().contains("0A000", "pg_stat_user_tables");
    run("LISTEN s FOR SELECT home()");
    assertThat(hear(sql)).containsExactly(insert("{\"home\": true}"), SYNC);
  }

  @Test
  void failureThatLooksPassingButStaysIsAnError() {
    write(
        "CREATE FUNCTION f() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RAISE serialization_failure; END'");
    run("LISTEN q FOR SELECT f()");
    assertThat(hear(sql)).singleElement().asString().contains("40001");
  }

  @Test
  void largeCommitReachesManyQueriesThatItAllConcerns() {
    List<LiveFeed> feeds = IntStream.range(0, 100)
        .mapToObj(
            i -> sql.subscribe("SELECT id / 2 FROM t WHERE id BETWEEN $1 AND $1 + 2", 10 + 4 * i))
        .toList();
    feeds.forEach(feed -> feed.poll(LONG));
    write("INSERT INTO t SELECT generate_series(3, 2000)");
    for (int i = 0; i < feeds.size(); i++) {
      assertThat(feeds.get(i).poll(LONG).inserted())
          .extracting(row -> row.values().get(0))
          .containsExactlyInAnyOrder(5 + 2 * i, 5 + 2 * i, 6 + 2 * i);
    }
  }

  @Test
  void slowReceiverGetsOneDifference() {
    run("LISTEN q FOR SELECT k FROM t WHERE id = 1");
    hear(sql);
    try (LiveFeed witness = sql.subscribe("SELECT k FROM t WHERE id = 2")) {
      witness.poll(LONG);
      for (int i = 0; i < 500; i++) {
        write("UPDATE t SET k = k + 1 WHERE id = 1");
      }
      for (int i = 0; i < 2; i++) { // The second is of a later turn than any before.
        write("UPDATE t SET k = k + 1 WHERE id = 2");
        assertThat(witness.poll(LONG)).isNotNull();
      }
    }
    assertThat(hear(sql)).containsExactly(delete("{\"k\": 1}"), insert("{\"k\": 501}"), SYNC);
  }

  @Test
  void resultBeyondTheBudgetEndsOnlyItsOwnSubscription() {
    run("LISTEN big FOR SELECT repeat('x', 100000) || i FROM generate_series(1, 1000) i");
    assertThat(hear(sql)).singleElement().asString().contains("53200");
    run("LISTEN small FOR SELECT count(*) FROM t");
    assertThat(hear(sql)).containsExactly(insert("{\"count\": 2}"), SYNC);
  }

  @Test
  void endlessQueriesDelayNoOtherSessionAndEndWithTheirs() {
    List<SqlSession> hogs = Stream.generate(() -> SqlSession.open(belfry, "belfry"))
        .limit(Math.max(2, Runtime.getRuntime().availableProcessors()))
        .toList();
    hogs.forEach(
        hog -> run(hog, "LISTEN q FOR SELECT count(*) FROM generate_series(1, 1e15::bigint)"));
    run("LISTEN q FOR SELECT count(*) FROM t");
    assertThat(hear(sql)).hasSize(2);
    run(hogs.get(0), "UNLISTEN q; LISTEN r FOR SELECT");
    assertThat(hear(hogs.get(0))).hasSize(2);
    hogs.forEach(SqlSession::close);
  }

  @Test
  void closedSessionLeavesNothingThatKeepsItsDatabase() {
    belfry.createDatabase("other");
    try (SqlSession other = SqlSession.open(belfry, "other")) {
      run(other, "LISTEN q FOR SELECT 1");
      hear(other);
    }
    belfry.dropDatabase("other");
  }

  @Test
  void departureOfTheBundleIsAnError() {
    SqlExtension bundle = (SqlExtension) InstalledExtensions.serving(LiveQueries.class);
    run("LISTEN q FOR TABLE t");
    hear(sql);
    InstalledExtensions.POINT.remove(bundle);
    InstalledExtensions.add(bundle);
    assertThat(hear(sql)).singleElement().asString().contains("57P03");
    run("LISTEN q FOR TABLE t");
    assertThat(hear(sql)).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      SELECT id + 1 FROM t WHERE k = 1                                      | incremental
      SELECT * FROM t a LEFT JOIN t b ON a.k = b.id JOIN t c ON c.k = a.id  | incremental
      SELECT * FROM t a WHERE NOT EXISTS (SELECT FROM t WHERE k = a.id)     | incremental
      SELECT * FROM t a WHERE EXISTS (SELECT FROM t WHERE k > a.id)         | incremental
      SELECT DISTINCT k FROM t UNION ALL SELECT 1                           | incremental
      SELECT k, count(*), sum(id), avg(id), min(s), max(s) FROM t GROUP BY k | incremental
      SELECT * FROM t ORDER BY s DESC LIMIT 3                               | incremental
      SELECT rank() OVER (ORDER BY k) FROM t                                | run again and compared
      SELECT id FROM t EXCEPT SELECT k FROM t                               | run again and compared
      """)
  void explainSaysWhichWay(String query, String way) {
    assertThat(run("EXPLAIN LISTEN q FOR " + query).get(0)).isEqualTo("Live Query: " + way);
  }

  @Test
  void javaGetsDifferencesAndAResultInOrder() throws Exception {
    try (Sql java = Sql.open(belfry, "belfry");
        LiveResult result =
            java.keepCurrent("SELECT id, s FROM t WHERE k < $1 ORDER BY s DESC", 5);
        LiveQuery query = java.subscribe("SELECT count(*) AS n FROM t")) {
      BlockingQueue<Difference> heard = new LinkedBlockingQueue<>();
      Subscription subscription = query.subscribe(Runnable::run, heard::add);
      assertThat(heard.take().inserted()).extracting(row -> row.get("n")).containsExactly(2L);
      List<LiveRow> first = result.rows();
      write("INSERT INTO t VALUES (3, 3, 'ab')");
      assertThat(result.awaitChange(first, LONG))
          .extracting(row -> row.get(0))
          .containsExactly(2, 3, 1);
      assertThat(heard.take()).hasToString("deleted [[2]], inserted [[3]]");
      write("DROP TABLE t");
      assertThatThrownBy(subscription.ended().toCompletableFuture()::join)
          .hasMessageContaining("\"t\"");
      assertThatThrownBy(() -> result.awaitChange(result.rows(), LONG))
          .isInstanceOf(BelfryException.class);
    }
  }

  private void write(String script) {
    run(writer, script);
  }

  private List<String> listening() {
    return run("SELECT pg_listening_channels()");
  }

  /** The payloads up to the next sync or error. */
  private static List<String> hear(SqlSession session) {
    List<String> payloads = new ArrayList<>();
    do {
      List<Notification> next = session.session().listener().poll(1, LONG);
      assertThat(next).as("what follows %s", payloads).hasSize(1);
      payloads.add(next.get(0).payload());
    } while (payloads.get(payloads.size() - 1).contains("\"row\""));
    return payloads;
  }

  private static String insert(String row) {
    return "{\"op\": \"insert\", \"row\": " + row + "}";
  }

  private static String delete(String row) {
    return "{\"op\": \"delete\", \"row\": " + row + "}";
  }
}
