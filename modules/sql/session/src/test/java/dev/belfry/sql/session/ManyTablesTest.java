package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The short cuts by which a statement avoids a look at every table. */
class ManyTablesTest extends SqlTestBase {
  @Test
  void eachRunReadsOnlyThePartitionOfItsParameter() {
    run("""
        CREATE TABLE p (k int8, n int) PARTITION BY RANGE (k);
        CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (10);
        CREATE TABLE high PARTITION OF p FOR VALUES FROM (10) TO (20) PARTITION BY HASH (n);
        CREATE TABLE even PARTITION OF high FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE odd PARTITION OF high FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO p SELECT k, n FROM generate_series(0, 19) k, generate_series(1, 4) n;
        PREPARE total (int2) AS SELECT count(*), sum(k) FROM p WHERE k = $1""");
    assertThat(run("EXECUTE total (3)")).containsExactly("4|12");
    assertThat(run("EXECUTE total (13)")).containsExactly("4|52");
    assertThat(run("EXECUTE total (NULL)")).containsExactly("0|null");
    assertThat(run("EXECUTE total (30)")).containsExactly("0|null");
    run("CREATE TABLE rest PARTITION OF p DEFAULT; INSERT INTO p VALUES (30)");
    assertThat(run("EXECUTE total (30)")).containsExactly("1|30");

    assertThat(sql.query("EXPLAIN ANALYZE SELECT n FROM p WHERE k = $1", 13))
        .map(List::toString)
        .filteredOn(line -> line.contains("never executed"))
        .satisfiesExactly(
            line -> assertThat(line).contains("low"), line -> assertThat(line).contains("rest"));
  }

  @Test
  void statementReadsAndWritesMorePartitionsThanItsViewResolves() {
    run("BEGIN; CREATE TABLE p (k int PRIMARY KEY, n int) PARTITION BY HASH (k)");
    for (int i = 0; i < 70; i++) {
      run("CREATE TABLE p%d PARTITION OF p FOR VALUES WITH (MODULUS 70, REMAINDER %<d)"
          .formatted(i));
    }
    run("INSERT INTO p SELECT i, 0 FROM generate_series(1, 500) i; COMMIT");
    assertThat(run("UPDATE p SET k = k + 1000, n = n + 1")).containsExactly("UPDATE 500");
    assertThat(run("SELECT min(k), sum(n) FROM p")).containsExactly("1001|500");
  }

  @Test
  void transactionFindsEachOfItsOwnTables() {
    run("CREATE ROLE readers; ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO readers; BEGIN");
    for (int i = 0; i < 20; i++) {
      run("CREATE TABLE t%d (id serial PRIMARY KEY); INSERT INTO t%<d DEFAULT VALUES".formatted(i));
    }
    run("SAVEPOINT s; DROP TABLE t1; ROLLBACK TO s; TRUNCATE t2; DROP TABLE t3");
    run("ALTER TABLE t4 RENAME TO t3; ALTER INDEX t5_pkey RENAME TO fifth");
    assertFails("42P07", "SAVEPOINT s; CREATE TABLE fifth ()");
    run("ROLLBACK TO s; CREATE TABLE t5_pkey (); COMMIT");
    assertThat(run("SELECT (TABLE t1), (TABLE t2), (TABLE t3)")).containsExactly("1|null|1");
    assertThat(run("""
        SELECT count(*) FROM pg_class WHERE relkind = 'r' AND relacl::text ~ 'readers=r'""")).containsExactly("20");
  }

  @Test
  void onlyAPatternOfOneNameIsLookedUp() {
    run("CREATE TABLE ab (); CREATE TABLE ac ()");
    String query =
        "SELECT relname FROM pg_class WHERE relname OPERATOR(pg_catalog.~) '%s' COLLATE pg_catalog.default";
    assertThat(run(query.formatted("^(ab)$"))).containsExactly("ab");
    assertThat(run(query.formatted("^(a.)$"))).containsExactly("ab", "ac");
    assertThat(run("EXPLAIN " + query.formatted("^(ab)$")).toString()).contains("Key: relname");
  }
}
