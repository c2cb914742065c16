package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What is refused, and how. */
class SyntaxTest extends SqlTestBase {
  @Test
  void unsupportedConstructsAreNamed() {
    run("CREATE TABLE t (a int)");
    String[][] cases = {
      {"SELECT * FROM t TABLESAMPLE system (1)", "TABLESAMPLE"},
      {"CREATE TABLE u (a int) WITH (oids = true)", "storage option"},
      {"EXPLAIN (GENERIC_PLAN) SELECT 1", "GENERIC_PLAN"},
      {"COPY t FROM STDIN (HEADER match)", "HEADER MATCH"},
      {"SELECT xmin FROM t", "xmin"},
      {"COPY t FROM '/etc/hostname'", "a file"},
    };
    for (String[] one : cases) {
      assertThat(assertFails("0A000", one[0])).hasMessageContaining(one[1]);
    }
  }

  @Test
  void syntaxErrorGivesItsPositionInCharacters() {
    assertThat(assertFails("42601", "SELECT '🔔' FORM t x").position()).hasValue(17);
    assertThat(assertFails("42601", "SELECT 1; SELEC 2").position()).hasValue(11);
    assertThat(assertFails("42601", "SELECT 1 +").position()).hasValue(11);
    assertThat(assertFails("42601", "SELECT 'open").position()).hasValue(8);
    assertThat(run("SELECT 1")).containsExactly("1");
  }

  @Test
  void nestingHasALimitThatTheStackCanBear() {
    for (String[] around :
        new String[][] {{"(", ")"}, {"", " + 0"}, {"abs(", ")"}, {"", "::int"}, {"nullif(", ", 2)"}
        }) {
      assertThat(run("SELECT " + around[0].repeat(120) + "1" + around[1].repeat(120)))
          .containsExactly("1");
      assertFails("54001", "SELECT " + around[0].repeat(100_000) + "1" + around[1].repeat(100_000));
    }
    assertThat(run("SELECT 1" + " + 1".repeat(399))).containsExactly("400");
    assertThat(run("SELECT false" + " OR false".repeat(50_000))).containsExactly("f");
  }

  @Test
  void quotesCommentsAndOperatorsAreCutAsInPostgres() {
    assertThat(
            run(
                "SELECT $a$it's $$ fine$a$, /* a /* nested */ one */ 1<-1, 2--1\n*3, E'\\101\\x42\\u0043'"))
        .containsExactly("it's $$ fine|f|6|ABC");
  }

  @Test
  void resultsAreNamedAndPrintedAsInPostgres() {
    assertThat(run("SELECT 1e23::float8, 20266198323167232::float8, 2e-3::float8, 5e-324::float8"))
        .containsExactly("9.999999999999999e+22|2.0266198323167232e+16|0.002|5e-324");
    assertThat(prepare(
                "SELECT (1 + 1)::text::int8, abs(1)::text, coalesce('a'::varchar, 'b'::text), 1")
            .columns())
        .hasToString("[int8 bigint, abs text, coalesce character varying, ?column? integer]");
  }

  @Test
  void hugeValuesAreRefusedBeforeTheyAreMade() {
    assertFails("54000", "SELECT repeat('ab', 2000000000)");
    assertFails("22003", "SELECT 1e999999999");
    assertFails("22003", "SELECT 1e131071 * 100");
  }
}
