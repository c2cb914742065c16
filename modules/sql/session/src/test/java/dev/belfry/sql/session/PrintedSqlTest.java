package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.SqlPrinter;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bound statement, printed, binds to the same statement. */
class PrintedSqlTest extends SqlTestBase {
  @Test
  void randomStatementsSurvivePrinting() {
    int printed = 0;
    for (int seed = 0; seed < 4; seed++) {
      RandomSql generator = new RandomSql(seed);
      generator.setUp().forEach(this::run);
      for (int i = 0; i < 250; i++) {
        String text = generator.statement().text();
        if (!answer("EXPLAIN " + text).get(0).startsWith("ERROR")) {
          assertSurvives(text);
          printed++;
        }
      }
    }
    assertThat(printed).isGreaterThan(800);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1, -2147483648, 'it''s' AS \"Order\", NULL, true ORDER BY 1, 5 DESC NULLS LAST",
        "SELECT interval '1.55' second(1), '{1}'::numeric(3,1)[], ARRAY[]::int[], current_date, - -a FROM t",
        "SELECT CASE a + 1 WHEN 1 THEN 'x' END, a * 2 NOT BETWEEN 1 AND 2.5, b LIKE 'a#%' ESCAPE '#' FROM t",
        "SELECT count(*), sum(DISTINCT a), b FROM t x GROUP BY a HAVING (a, b) > (1, 'x') LIMIT 1",
        "SELECT * FROM t WHERE a = ALL ('{1}') AND (a > 1) IS UNKNOWN FOR UPDATE SKIP LOCKED",
        "INSERT INTO t VALUES (1, DEFAULT) ON CONFLICT (a) DO UPDATE SET b = excluded.b WHERE t.a > 0 RETURNING *",
        "INSERT INTO t (b, a) SELECT g, g FROM generate_series(1, 3::int8) g ON CONFLICT DO NOTHING",
        "UPDATE t SET b = nullif(b, 'x') WHERE a IN (1, 2)",
        "COPY t TO STDOUT CSV"
      })
  void rarerFormsSurvivePrinting(String text) {
    run("CREATE TABLE t (a int PRIMARY KEY, b varchar(9))");
    assertSurvives(text);
  }

  @Test
  void explainShowsWhatTheStatementWasTakenToMean() {
    run("CREATE TABLE t (a int, b varchar(9))");
    assertThat(run("EXPLAIN VERBOSE SELECT a + 0.5 FROM t WHERE b = 'x'"))
        .contains("Statement: SELECT (t.a::numeric + '0.5'::numeric) AS \"?column?\" FROM t AS t"
            + " WHERE (t.b::text = 'x'::text)");
  }

  private void assertSurvives(String text) {
    BoundStatement bound = bind(text);
    String printed = SqlPrinter.print(bound);
    assertThat(withoutIds(bind(printed)))
        .as("%.500s%n%.900s", text, printed)
        .isEqualTo(withoutIds(bound));
  }

  private static String withoutIds(BoundStatement statement) {
    return statement.toString().replaceAll("id=\\d+|@\\w+", "");
  }

  private BoundStatement bind(String text) {
    try (ReadTransaction transaction = belfry.database("belfry").beginRead()) {
      return InstalledExtensions.withCatalog(
          () -> transaction,
          true,
          catalog -> new Binder(catalog, List.of(), sql.textContext(), bytes -> {})
              .bind((Statement.Data) Parser.parse(text, bytes -> {}).get(0).statement()));
    }
  }
}
