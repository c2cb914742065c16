package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What scripts of one session cannot show of schemas, temporary tables and partitions. */
class SchemaTest extends SqlTestBase {
  private static final String TWO_PARTITIONS = """
      CREATE TABLE p (n bigint, other int) PARTITION BY RANGE (n);
      CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (10);
      CREATE TABLE high PARTITION OF p FOR VALUES FROM (10) TO (20);
      """;

  @Test
  void temporaryTablesAreTheirSessionsOwnAndEndWithIt() {
    List<CatalogObject> before = belfry.database("belfry").read(ReadTransaction::objects);
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      run(other, "CREATE TEMP TABLE t (n serial); CREATE VIEW v AS TABLE t");
      run(
          other,
          "BEGIN READ ONLY; INSERT INTO t DEFAULT VALUES; SELECT nextval('t_n_seq'); COMMIT");
      assertFails("42P01", "TABLE t");
      assertFails("0A000", "TABLE pg_temp_" + other.session().id() + ".t");
    }
    assertThat(belfry.database("belfry").read(ReadTransaction::objects)).hasSameSizeAs(before);
  }

  @Test
  void aPreparedStatementFollowsWhatAnotherSessionDefines() {
    run("CREATE SCHEMA a; CREATE TABLE t AS SELECT 'public' AS place; SET search_path = a, public");
    run("PREPARE reading AS SELECT place FROM t; PREPARE writing AS INSERT INTO t VALUES ('new')");
    assertThat(run("EXECUTE reading")).containsExactly("public");
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      run(other, "CREATE TABLE a.t AS SELECT 'a' AS place");
      assertThat(run("EXECUTE writing; EXECUTE reading")).containsExactly("a", "new");
      run(other, "DROP TABLE a.t");
      assertThat(run("EXECUTE writing; EXECUTE reading")).containsExactly("public", "new");
    }
  }

  @Test
  void aPlanReadsOnlyThePartitionsThatCanMatchAndSeesNewOnes() {
    run(TWO_PARTITIONS + "PREPARE counting AS SELECT count(*) FROM p");
    assertThat(String.join("\n", run("EXPLAIN SELECT * FROM p WHERE n >= 10")))
        .contains("high")
        .doesNotContain("low");
    assertThat(run("EXECUTE counting")).containsExactly("0");
    run("CREATE TABLE rest PARTITION OF p DEFAULT");
    belfry
        .database("belfry")
        .write(tx -> tx.insert(tx.table("p").row().set(0, 99L).build()));
    assertThat(run("EXECUTE counting")).containsExactly("1");
    assertFails("0A000", "CREATE CHANNEL changes FOR TABLE p");
  }

  @Test
  void rowsOfSeveralPartitionsAreChangedAfterTheyHaveSpilled() {
    run(TWO_PARTITIONS
        + "INSERT INTO p SELECT n % 20, n FROM generate_series(1, 4000) n; SET work_mem = '64kB'");
    assertThat(
            run(
                "WITH locked AS (SELECT other FROM p ORDER BY other FOR UPDATE) SELECT sum(other) FROM locked"))
        .containsExactly("8002000");
    assertThat(run("UPDATE p SET n = 19 - n FROM generate_series(1, 4000) g WHERE g = other"))
        .containsExactly("UPDATE 4000");
  }

  @Test
  void whoWaitsForARowThatMovesToAnotherPartitionMustRetry() throws Exception {
    run(TWO_PARTITIONS + "INSERT INTO p VALUES (1, 0)");
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      run("BEGIN; UPDATE p SET n = 11");
      CompletableFuture<?> waiting =
          CompletableFuture.runAsync(() -> assertFails("40001", other, "UPDATE p SET other = 1"));
      while (!waiting.isDone()
          && belfry.management().sessions().rows().stream()
              .noneMatch(row -> row.contains("waiting"))) {
        Thread.onSpinWait();
      }
      run("COMMIT");
      waiting.get();
    }
  }

  @Test
  void aReaderNeverTakesOneColumnForAnotherWhileColumnsComeAndGo() throws Exception {
    run(
        "CREATE TABLE t (id int PRIMARY KEY, a text DEFAULT 'a', b text DEFAULT 'b'); INSERT INTO t VALUES (1)");
    run("PREPARE reading AS SELECT a, b FROM t WHERE id = 1");
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      CompletableFuture<?> changes = CompletableFuture.runAsync(() -> {
        for (int i = 0; i < 200; i++) {
          run(
              other,
              "SET synchronous_commit = off; ALTER TABLE t DROP %1$s, ADD %1$s text DEFAULT '%1$s'"
                  .formatted(i % 2 == 0 ? "a" : "b"));
        }
      });
      while (!changes.isDone()) {
        assertThat(run("EXECUTE reading")).containsExactly("a|b");
      }
      changes.get();
    }
  }
}
