package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that are too large for memory, or that never end. */
class QueryLimitsTest extends SqlTestBase {
  @Override
  Settings settings() {
    return Settings.defaults().with("belfry.temp_file_limit", "16MB");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT 1 FROM r) SELECT count(*) FROM (SELECT FROM r) all_rows",
        "SELECT count(*) FROM generate_series(1, 9999) a, generate_series(1, 9999) b, generate_series(1, 9999) c WHERE a + b + c < 0",
        "DO 'BEGIN LOOP END LOOP; END'",
        "DO 'BEGIN LOOP BEGIN LOOP END LOOP; EXCEPTION WHEN OTHERS THEN END; END LOOP; END'"
      })
  void whatNeverEndsObeysTheTimeOut(String statement) {
    run("SET statement_timeout = 30");
    assertFails("57014", statement);
  }

  @Test
  void temporaryFilesStopAtTheirLimitAndAreGivenBack() {
    run("SET work_mem = '64kB'");
    String sort =
        "SELECT count(*) FROM (SELECT repeat('x', 1000) || g FROM generate_series(1, %d) g ORDER BY 1 OFFSET 1) sorted";
    assertFails("53400", sort.formatted(1_000_000));
    assertThat(run(sort.formatted(3000))).containsExactly("2999");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT g % 997, count(*), max(s) FROM t GROUP BY 1 ORDER BY 1",
        "SELECT a.g, b.s FROM t a FULL JOIN t b ON a.g = b.g * 2 ORDER BY 1, 2",
        "SELECT g, sum(g) OVER (ORDER BY s ROWS BETWEEN 900 PRECEDING AND 3 FOLLOWING) FROM t ORDER BY 1",
        "SELECT s FROM t EXCEPT SELECT s FROM t WHERE g % 3 = 0 ORDER BY 1",
        "WITH u AS (UPDATE t SET s = s RETURNING g, s) SELECT DISTINCT ON (s) * FROM u ORDER BY s"
      })
  void spillingChangesNoAnswer(String query) {
    run("CREATE TABLE t AS SELECT g, md5(g::text) AS s FROM generate_series(1, 3000) g");
    List<String> inMemory = run(query);
    run("SET work_mem = '64kB'");
    assertThat(run(query)).hasSizeGreaterThan(900).isEqualTo(inMemory);
  }

  @Test
  void sixtyFourTablesAreJoined() {
    run(
        "CREATE TABLE n (id int PRIMARY KEY, next int); INSERT INTO n SELECT g, g + 1 FROM generate_series(1, 70) g");
    String joins = IntStream.range(1, 64)
        .mapToObj(i -> " JOIN n n%d ON n%<d.id = n%d.next".formatted(i, i - 1))
        .collect(joining());
    assertThat(run("SELECT count(*), max(n63.id) FROM n n0" + joins)).containsExactly("7|70");
  }

  @Test
  void aPlanAsJsonHasEstimatedAndActualRows() {
    run("CREATE TABLE n AS SELECT g FROM generate_series(1, 70) g");
    String plan =
        run("EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM n a JOIN n b USING (g) WHERE a.g <= 7")
            .get(0);
    assertThat(sql.query(
            "SELECT p ->> 'Actual Rows', p ? 'Plan Rows', jsonb_array_length(p -> 'Plans') FROM (SELECT $1::jsonb -> 0 -> 'Plan') x (p)",
            plan))
        .containsExactly(List.of("7", true, 2));
  }
}
