package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.session.SqlSession;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What scripts of one session cannot show of schemas, temporary tables and partitions. */
class SchemaTest extends SqlTestBase {
  @Test
  void temporaryTablesAreTheirSessionsOwnAndEndWithIt() {
    List<CatalogObject> before = belfry.database("belfry").read(ReadTransaction::objects);
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      run(other, "CREATE TEMP TABLE t (n serial); CREATE VIEW v AS TABLE t");
      run(other, "BEGIN READ ONLY; INSERT INTO t DEFAULT VALUES; SELECT nextval('t_n_seq'); COMMIT");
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
    run("""
        CREATE TABLE p (n bigint) PARTITION BY RANGE (n);
        CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (10);
        CREATE TABLE high PARTITION OF p FOR VALUES FROM (10) TO (20);
        PREPARE counting AS SELECT count(*) FROM p""");
    assertThat(String.join("\n", run("EXPLAIN SELECT * FROM p WHERE n >= 10"))).contains("high").doesNotContain("low");
    assertThat(run("EXECUTE counting")).containsExactly("0");
    run("CREATE TABLE rest PARTITION OF p DEFAULT");
    belfry.database("belfry").write(tx -> tx.insert(tx.table("p").row().set(0, 99L).build()));
    assertThat(run("EXECUTE counting")).containsExactly("1");
    assertFails("0A000", "CREATE CHANNEL changes FOR TABLE p");
  }
}
