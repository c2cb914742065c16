package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sessions that wait for each other's rows, tables and advisory locks. */
class WaitingTest extends SqlTestBase {
  private SqlSession other;

  @BeforeEach
  void createTable() {
    other = SqlSession.open(belfry, "belfry");
    run(
        "CREATE TABLE job (id int PRIMARY KEY, state text); INSERT INTO job SELECT g, 'new' FROM generate_series(1, 3) g");
  }

  @Test
  void aJoinedRowIsCheckedAgainAfterAWait() {
    run(
        "BEGIN; UPDATE job SET state = 'done' WHERE id = 1; UPDATE job SET state = 'held' WHERE id = 2");
    var locking = start(
        "SELECT id, state FROM job JOIN (VALUES ('new'), ('held')) v (s) ON state >= s AND s = 'held' ORDER BY id FOR UPDATE OF job");
    assertThat(locking).isNotDone();
    run("COMMIT");
    assertThat(locking.join()).containsExactly("id int4|state text", "2|held", "3|new");
  }

  @Test
  void eachJobIsClaimedOnce() {
    run(
        "INSERT INTO job SELECT g, 'new' FROM generate_series(4, 600) g; CREATE INDEX ON job (state, id)");
    List<CompletableFuture<List<String>>> workers = IntStream.range(0, 4)
        .mapToObj(worker ->
            CompletableFuture.supplyAsync(this::claimAll, task -> new Thread(task).start()))
        .toList();
    assertThat(workers.stream().flatMap(worker -> worker.join().stream()))
        .hasSize(600)
        .doesNotHaveDuplicates();
  }

  @Test
  void aStableFunctionReadsItsCallersMoment() {
    run("""
        CREATE FUNCTION fixed() RETURNS int8 LANGUAGE sql STABLE AS 'SELECT count(*) FROM job';
        CREATE FUNCTION fresh() RETURNS int8 LANGUAGE sql AS 'SELECT count(*) FROM job';
        SELECT pg_advisory_lock(1)""");
    var counting = start(
        "SELECT pg_advisory_xact_lock(1), fixed(), fresh() FROM job WHERE state = 'new' LIMIT 1");
    run("DELETE FROM job WHERE id = 3");
    run("SELECT pg_advisory_unlock(1)");
    assertThat(counting.join()).endsWith("|3|2");
  }

  @Test
  void advisoryLocksAreCountedAndEndWithWhatTookThem() {
    run(
        "SELECT pg_advisory_lock(7), pg_advisory_lock(7), pg_advisory_lock_shared(7), pg_advisory_unlock(7)");
    assertThat(run(
            other, "SELECT pg_try_advisory_xact_lock_shared(7), pg_try_advisory_xact_lock(0, 7)"))
        .containsExactly("f|t");
    run("SELECT pg_advisory_unlock(7)");
    assertThat(
            run(other, "SELECT pg_try_advisory_xact_lock_shared(7), pg_try_advisory_xact_lock(7)"))
        .containsExactly("t|f");
    run(
        "BEGIN; SELECT pg_advisory_xact_lock(8); SAVEPOINT s; SELECT pg_advisory_xact_lock(9); ROLLBACK TO s");
    assertThat(run(other, "SELECT pg_try_advisory_xact_lock(8), pg_try_advisory_xact_lock(9)"))
        .containsExactly("f|t");
    var waiting = start("SELECT pg_advisory_lock(7), pg_advisory_lock(8)");
    assertThat(waiting).isNotDone();
    sql.close();
    assertThat(waiting.join()).endsWith("|");
  }

  @Test
  void aDeadlockBetweenARowAndAnAdvisoryLockIsFound() {
    run("SELECT pg_advisory_lock(1)");
    run(other, "BEGIN; DELETE FROM job WHERE id = 1");
    var waiting = start("SELECT pg_advisory_lock(1)");
    assertFails("40P01", "DELETE FROM job WHERE id = 1");
    assertThat(run("SELECT pg_blocking_pids(%d) = ARRAY[pg_backend_pid()], pg_cancel_backend(%<d)"
            .formatted(other.session().id())))
        .containsExactly("t|t");
    assertThat(waiting.join()).containsExactly("ERROR 57014");
  }

  @Test
  void aLockedTableKeepsWritersOut() {
    assertFails("25P01", "LOCK job");
    run("BEGIN; LOCK TABLE job IN SHARE ROW EXCLUSIVE MODE");
    run(other, "BEGIN; LOCK job IN ACCESS SHARE MODE NOWAIT; SELECT FROM job; COMMIT");
    assertFails("55P03", other, "SELECT 1; LOCK job NOWAIT");
    var writing = start("DELETE FROM job");
    assertThat(writing).isNotDone();
    run("COMMIT");
    assertThat(writing.join()).containsExactly("");
  }

  @Test
  void aLoopOverRowsThatCallFunctionsCommitsEachRound() {
    run(
        "CREATE FUNCTION jobs(int) RETURNS int8 LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(*) FROM job WHERE id = $1); END'");
    run("""
        DO 'DECLARE n int; BEGIN
          FOR n IN SELECT g * jobs(g) FROM generate_series(1, 3) g LOOP DELETE FROM job WHERE id = n; COMMIT; END LOOP;
        END'""");

    assertThat(run(other, "SELECT count(*) FROM job")).containsExactly("0");
  }

  @Test
  void aTransactionThatIsLeftOpenLosesItsSession() {
    run(other, "SET idle_in_transaction_session_timeout = 20; BEGIN; DELETE FROM job");
    assertThat(run("DELETE FROM job WHERE id = 1")).containsExactly("DELETE 1");
    assertThat(other.expiry().orElseThrow().code()).isEqualTo("25P03");
    run("SET transaction_timeout = 20");
    assertThat(answer("SELECT pg_sleep(60)").get(0)).startsWith("ERROR");
    assertThat(sql.expiry().orElseThrow().code()).isEqualTo("25P04");
  }

  private CompletableFuture<List<String>> start(String statement) {
    return Sessions.start(belfry, other, statement);
  }

  private List<String> claimAll() {
    SqlSession worker = SqlSession.open(belfry, "belfry");
    List<String> claimed = new ArrayList<>();
    while (claimed.addAll(run(worker, """
        UPDATE job SET state = 'taken'
        WHERE id IN (SELECT id FROM job WHERE state = 'new' ORDER BY id LIMIT 20 FOR UPDATE SKIP LOCKED)
        RETURNING id"""))) {}
    return claimed;
  }
}
