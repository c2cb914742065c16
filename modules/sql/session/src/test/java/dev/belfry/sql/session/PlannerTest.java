package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which way a query is run. */
class PlannerTest extends SqlTestBase {
  @BeforeEach
  void fill() {
    run("""
        CREATE TABLE t (id bigint PRIMARY KEY, a int, b text, c int, d int);
        INSERT INTO t SELECT g, g % 100, 'b' || g % 7, g, g FROM generate_series(1, 20000) g;
        CREATE INDEX ab ON t (a, b DESC) INCLUDE (c)""");
  }

  @Test
  void primaryKeyIsLookedUp() {
    assertThat(plan("SELECT * FROM t WHERE id = 7 AND a > 0")).startsWith("Key Lookup");
    assertThat(run("SELECT c FROM t WHERE id = 7 AND a > 7")).isEmpty();
    run("CREATE TABLE u (id int2, code varchar(3), PRIMARY KEY (id, code))");

    assertThat(plan("SELECT * FROM u WHERE id = 7::int8 AND code = 'a'")).startsWith("Key Lookup");
  }

  @Test
  void hashJoinSeeksItsKeysIfTheyTurnOutFew() {
    String query =
        "SELECT d FROM t JOIN (SELECT c FROM t GROUP BY c HAVING sum(d) > 19998) s ON id = s.c::int8 ORDER BY d";
    assertThat(plan("ANALYZE " + query))
        .contains("Hash Join")
        .containsPattern("t_pkey on t .*rows=20000. .actual rows=2 ");
    assertThat(run(query)).containsExactly("19999", "20000");
  }

  @Test
  void orOfEqualitiesBecomesLists() {
    assertThat(plan("SELECT d FROM t WHERE a = 1 OR a = 2"))
        .contains("using ab")
        .doesNotContain("Filter");
    String pairs = "SELECT count(*) FROM t WHERE (a, b) IN ((1, 'b1'), (2, 'b2'), (3, 'x'))";
    assertThat(plan("ANALYZE " + pairs)).contains("using ab", "rows=172", "Filter");
    assertThat(run(pairs)).containsExactly("58");
    assertThat(run("SELECT count(*) FROM t WHERE a = 1 OR c = 2")).containsExactly("201");
  }

  @Test
  void listsAndAggregatesGoIntoACoveringScan() {
    String query = "SELECT count(*), sum(c) FROM t WHERE a IN (1, 2) AND b = ANY ('{b1}')";
    assertThat(plan(query))
        .contains("Aggregate inside the scan", "Index Only Scan using ab")
        .doesNotContain("Filter");
    assertThat(plan("ANALYZE " + query)).contains("table_lookups=0", "rows=58", "Result: SELECT 1");
  }

  @Test
  void indexThatMustVisitTheTableIsUsedOnlyForFewRows() {
    assertThat(plan("SELECT d FROM t WHERE a = 1")).contains("Index Scan using ab");
    assertThat(plan("SELECT d FROM t WHERE a > 1")).contains("using t_pkey");
  }

  @Test
  void indexGivesTheOrderInEitherDirection() {
    assertThat(plan("SELECT * FROM t ORDER BY a DESC, b LIMIT 3"))
        .contains("Backward using ab")
        .doesNotContain("Sort");
    assertThat(plan("SELECT * FROM t WHERE a = 5 ORDER BY b DESC, id")).doesNotContain("Sort");
    assertThat(plan("SELECT * FROM t ORDER BY a, b LIMIT 3")).contains("Sort");
    assertThat(plan("SELECT * FROM t ORDER BY a NULLS FIRST LIMIT 3")).contains("Sort");
  }

  @Test
  void headOfAQueueIsNotSoughtPastItsFinishedRows() {
    run(
        "UPDATE t SET b = 'ready' WHERE id > 5000; DROP INDEX ab; CREATE INDEX waiting ON t (b, id)");
    assertThat(plan("SELECT * FROM t WHERE b = 'ready' ORDER BY id LIMIT 10"))
        .contains("using waiting");
  }

  @Test
  void conditionsAreFoundOnEitherSideAndUnderExactCasts() {
    assertThat(plan("SELECT * FROM t WHERE 5 > a AND c = 1.0 AND d IS NULL AND (a, c) < (3, 4)"))
        .contains(
            "Conditions: (5 > a) AND (c::numeric = '1.0'::numeric) AND (d IS NULL) AND (ROW(a, c)")
        .doesNotContain("Filter");
    assertThat(plan("SELECT * FROM t WHERE id = 1::float8 AND c = random() AND b LIKE 'b%1'"))
        .contains(
            "Conditions: the prefix of (b ~~",
            "Filter: ((id::double precision =",
            "random()",
            "AND (b ~~");
  }

  @Test
  void columnWithOneValueNeedsNoSort() {
    assertThat(plan("SELECT * FROM t WHERE d = 5 ORDER BY d, id DESC")).doesNotContain("Sort");
  }

  @Test
  void minimumIsTheFirstRowOfAnIndex() {
    assertThat(plan("SELECT min(a), max(id) FROM t")).endsWith("First rows of: ab, t_pkey");
    assertThat(run("SELECT min(a), max(id) FROM t")).containsExactly("0|20000");
  }

  @Test
  void workersCanBeForced() {
    run("SET belfry.scan_workers = 3");
    assertThat(plan("ANALYZE SELECT sum(d) FROM t")).contains("workers=3");
  }

  @Test
  void largeInsertFromAQueryGoesOnAsALoad() {
    assertThat(run("INSERT INTO t (id) SELECT -g FROM generate_series(1, 60000) g"))
        .containsExactly("INSERT 0 60000");
    assertThat(run("SELECT count(*), min(id), max(a) FROM t")).containsExactly("80000|-60000|99");
  }

  private String plan(String query) {
    return String.join("\n", run("EXPLAIN " + query));
  }
}
