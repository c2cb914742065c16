package dev.belfry.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SqlCommandTest extends ShellFixture {
  @Test
  void scriptInAFileOrAPipeIsUntouchedByGogosQuoting() throws IOException {
    write("script.sql", "\uFEFF-- it's $1\nSELECT 'it''s $HOME' AS text, 1.50 AS n;");
    assertThat(run("belfry:sql --format csv -f script.sql"))
        .isEqualToIgnoringNewLines("text,n\nit's $HOME,1.50");
    assertThat(run("cat script.sql | belfry:sql --format json")).contains("\"it's $HOME\"");
  }

  @Test
  void sqlAndOtherCommandsShareTheSessionAndItsTransaction() {
    run("belfry:sql 'CREATE TABLE t (id int PRIMARY KEY); LISTEN bell'");
    run("belfry:sql BEGIN; table:insert t id=1; session:rollback");
    run(
        "session:begin; belfry:sql \"INSERT INTO t VALUES (2); NOTIFY bell, 'two'\"; session:commit");
    assertThat(run("notify:poll")).contains("two");
    assertThat(run("belfry:sql 'COPY t TO STDOUT'")).isEqualTo("2\n");
  }

  @Test
  void failureNamesItsPlaceAndFailsTheTransaction() throws IOException {
    write("bad.sql", "SELECT 1;\nSELEC 2");
    assertThat(refusal("session:begin; belfry:sql -f bad.sql")).contains("line 2, column 1");
    assertThat(refusal("session:commit")).contains("rolled back");
    assertThat(refusal("belfry:sql -f none.sql")).contains("none.sql");
  }

  @Test
  void exportPrintsTimesAsSqlDoesAndImportReadsThem() throws IOException {
    write("make.sql", """
        CREATE TABLE t (d date, l timestamp, z timestamptz);
        INSERT INTO t VALUES ('0044-03-15 BC', '12345-01-02 03:04:05.6', '0001-02-03 04:05 BC')""");
    run("belfry:sql -f make.sql; table:export t t.csv; table:import u t.csv");
    assertThat(run("index:scan u --format csv"))
        .contains("0044-03-15 BC,12345-01-02 03:04:05.6,0001-02-03 04:05:00+00 BC");
    assertThat(run("belfry:sql --format csv 'SELECT d + 1 FROM u'")).contains("0044-03-16 BC");
  }
}
