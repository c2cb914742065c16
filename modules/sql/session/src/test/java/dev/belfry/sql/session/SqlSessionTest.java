package dev.belfry.sql.session;

import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.TIMESTAMPTZ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.session.SqlSession.Status;
import dev.belfry.sql.user.Users;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Parameters, prepared statements, settings and rights. */
class SqlSessionTest extends SqlTestBase {
  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (id serial PRIMARY KEY, body text, at timestamptz DEFAULT now())");
  }

  @Test
  void parametersTakeTheirTypesFromTheirUse() {
    assertThat(prepare("SELECT $1 FROM t WHERE id = ANY($2) AND at < $3 AND $4 > id LIMIT $5")
            .parameters())
        .containsExactly(TEXT, INT4.array().orElseThrow(), TIMESTAMPTZ, INT4, INT8);
    assertThatThrownBy(() -> prepare("SELECT $2")).hasMessageContaining("$1");
  }

  @Test
  void queryTakesJavaValuesAndKeepsTextAsText() {
    String body = "'); DROP TABLE t; --";
    assertThat(sql.query("INSERT INTO t (body) VALUES ($1) RETURNING id", body))
        .containsExactly(List.of(1));
    assertThat(sql.query(
            "SELECT body FROM t WHERE id = ANY($1) AND at > $2 LIMIT $3",
            List.of(1L),
            "2000-01-01",
            5))
        .containsExactly(List.of(body));
    assertThatThrownBy(() -> sql.query("SELECT 1 FROM t WHERE id = $1", 1.5))
        .hasMessageContaining("$1");
  }

  @Test
  void aValueThatIsForNoColumnIsRefusedWithoutNamingOne() {
    assertThat(assertFails("22003", "SELECT 1234.5::numeric(4,2)"))
        .hasMessage("1234.5 is out of range for numeric(4,2)");
    assertThat(assertFails("22008", "SELECT '6000000-01-01'::date"))
        .hasMessageEndingWith("is out of range for date");
    assertThat(assertFails("22001", "DO $$DECLARE v varchar(2) := 'abc'; BEGIN END$$"))
        .hasMessage("value too long for type character varying(2)");
  }

  @Test
  void preparedStatementFollowsItsTable() {
    Query count = prepare("SELECT count(*) FROM t WHERE body = 'x'");
    Query all = prepare("SELECT * FROM t");
    run("DROP TABLE t; CREATE TABLE t (body text); INSERT INTO t VALUES ('x')");
    assertThat(sql.execute(count).toList()).containsExactly(List.of(1L));
    assertThatThrownBy(() -> sql.execute(all)).hasMessageContaining("must not change result type");
  }

  @Test
  void queryIsNotFailedByItsIndexBeingDropped() {
    run("INSERT INTO t (body) SELECT g::text FROM generate_series(1, 50) g");
    SqlSession other = SqlSession.open(belfry, "belfry");
    run(other, "SET synchronous_commit = off");
    CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> {
      for (int i = 0; i < 500; i++) {
        run(other, "CREATE INDEX by_body ON t (body)");
        run(other, "DROP INDEX by_body");
      }
    });
    do {
      assertThat(run("SELECT id FROM t WHERE body = '7'")).containsExactly("7");
    } while (!churn.isDone());
    churn.join();
  }

  @Test
  void tryExecuteNeverWaitsAndThenHasDoneNothing() {
    SqlSession other = SqlSession.open(belfry, "belfry");
    run(other, "BEGIN; INSERT INTO t VALUES (2)");
    Query insert = prepare("INSERT INTO t VALUES (1), (2)");
    assertThat(sql.tryExecute(insert)).isNull();
    assertThat(sql.tryExecute(prepare("SELECT count(*) FROM t"))).isNull();
    assertThat(sql.tryExecute(prepare("SELECT pg_sleep(1)"))).isNull();
    assertThat(run(other, "INSERT INTO t VALUES (1); ROLLBACK")).containsExactly("ROLLBACK");
    assertThat(sql.tryExecute(insert).tag()).isEqualTo("INSERT 0 2");
    sql.sync().join();
    assertThat(run(other, "SELECT count(*) FROM t")).containsExactly("2");
  }

  @Test
  void settingsFollowTheirTransaction() {
    assertThat(sql.takeChangedSettings()).containsEntry("TimeZone", "UTC");
    run("BEGIN; SET application_name = 'kept'; SET LOCAL TIME ZONE 'asia/tokyo'; SAVEPOINT s");
    run("SET application_name = 'undone'; ROLLBACK TO s");
    assertThat(run("SHOW timezone")).containsExactly("Asia/Tokyo");
    run("COMMIT; BEGIN; SET lock_timeout = 1000; ROLLBACK");
    assertThat(sql.takeChangedSettings()).isEqualTo(Map.of("application_name", "kept"));
    assertThat(run("SHOW lock_timeout")).containsExactly("0");
    assertFails("42704", "SET nonsense = 1");
    assertFails("55P02", "SET belfry.cache_size = '1MB'");
  }

  @Test
  void warningsBelowTheClientsLevelAreDropped() {
    run("SET client_min_messages = error; COMMIT");
    assertThat(sql.takeWarnings()).isEmpty();
    run("RESET client_min_messages; COMMIT");
    assertThat(sql.takeWarnings()).containsExactly("no transaction is in progress");
  }

  @Test
  void passwordsArePreparedAsClientsPrepareThem() {
    Users users = Users.of(belfry);
    users.put("ann", "bell\uFE0F\u1680\u2168", false);
    assertThat(users.verify("ann", "bell IX")).isPresent();
    users.put("bob", "\u0007\u2168", false);
    assertThat(users.verify("bob", "\u0007\u2168"))
        .as("one that SASLprep refuses")
        .isPresent();
    assertThat(users.verify("bob", "\u0007IX")).isEmpty();
  }

  @Test
  void cancelBetweenTwoStatementsOfAScriptIsKept() {
    assertThatThrownBy(() -> sql.run("SELECT 1; SELECT pg_sleep(5)", result -> {
          result.toList();
          sql.session().cancel();
        }))
        .hasMessageContaining("cancel");
  }

  @Test
  void anyQueryTakesTheSnapshotOfRepeatableRead() {
    run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    run(SqlSession.open(belfry, "belfry"), "INSERT INTO t DEFAULT VALUES");
    assertThat(run("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void effectsHappenAsRowsAreRead() {
    run("INSERT INTO t (id) VALUES (1), (2)");
    run("BEGIN");
    Result locking = sql.execute(prepare("SELECT id FROM t FOR UPDATE"));
    assertThat(locking.next()).isTrue();
    assertThat(run(SqlSession.open(belfry, "belfry"), "SELECT id FROM t FOR UPDATE SKIP LOCKED"))
        .containsExactly("2");
    sql.execute(
            prepare("SELECT 1 FROM t WHERE set_config('application_name', id::text, false) > ''"))
        .next();
    assertThat(run("SHOW application_name")).containsExactly("1");
  }

  @Test
  void statementTimeoutFailsTheTransaction() {
    run("BEGIN; SET statement_timeout = '20ms'");
    assertFails("57014", "SELECT count(*) FROM generate_series(1, 2000000000)");
    assertThat(sql.status()).isEqualTo(Status.FAILED);
    assertThat(run("COMMIT")).containsExactly("ROLLBACK");
  }

  @Test
  void onlyAdministratorsSwapPluginsAndManageUsers() {
    run("CREATE USER ann PASSWORD 'first'");
    SqlSession ann = SqlSession.open(belfry, "belfry", "ann");
    for (String statement : List.of(
        "ALTER SYSTEM SET belfry.queue = 'paged'",
        "CREATE USER bob",
        "ALTER USER ann SUPERUSER",
        "DROP USER ann",
        "CREATE DATABASE d",
        "CHECKPOINT")) {
      assertFails("42501", ann, statement);
    }
    run(ann, "ALTER USER ann PASSWORD 'second'");
    Users users = Users.of(belfry);
    assertThat(users.verify("ann", "first")).isEmpty();
    assertThat(users.verify("ann", "second")).isPresent();
    assertThat(users.verify("nobody", "")).isEmpty();
    run("ALTER USER ann SUPERUSER");
    assertThat(run(ann, "ALTER SYSTEM SET belfry.queue = 'paged'; SHOW belfry.queue"))
        .containsExactly("paged");
    assertThat(users.verify("ann", "second")).isPresent();
    assertFails("42501", ann, "DROP DATABASE \"belfry.system\"");
    assertThatThrownBy(() -> SqlSession.open(belfry, Users.DATABASE))
        .isInstanceOf(BelfryException.class);
    run("DROP USER ann");
    assertFails("42501", ann, "CHECKPOINT");
  }

  @Test
  void whatMayTakeLongStaysOffTheEventLoop() {
    String sum = "SELECT 1 IN (1" + ", 1".repeat(3000) + ")";
    assertThat(sql.tryPrepare(sql.parse(sum).get(0), List.of())).isNull();
    for (String slow : List.of(
        sum,
        "SELECT 'a' LIKE '%b'",
        "SHOW CHANNELS",
        "SELECT 1e9999",
        "SELECT 1e9999 / 7 > 0",
        "SELECT 1e9999::text")) {
      assertThat(sql.tryExecute(prepare(slow))).as("%.30s", slow).isNull();
    }
  }

  @Test
  void lookUpThatHasBecomeAScanStaysOffTheEventLoop() {
    run("CREATE TABLE remade (id int PRIMARY KEY)");
    Query query = prepare("SELECT id FROM remade WHERE id = 1");
    run("DROP TABLE remade; CREATE TABLE remade (id int)");
    assertThat(sql.tryExecute(query)).isNull();
    assertThat(sql.execute(query).toList()).isEmpty();
  }
}
