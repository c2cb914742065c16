package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.CustomValue;
import dev.belfry.api.Isolation;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.api.ColumnParser;
import dev.belfry.sql.spi.Notice;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Types of a database under other sessions, restarts, feeds and the Java API. */
class DefinedTypesTest extends SqlTestBase {
  @BeforeEach
  void define() {
    run("""
        CREATE TYPE mood AS ENUM ('sad', 'glad');
        CREATE TABLE t (m mood PRIMARY KEY DEFAULT 'sad', ms mood[], n int[], c char(2));
        INSERT INTO t VALUES ('sad', '{glad,NULL}', '{{1},{2}}', 'x')""");
  }

  @Test
  void preparedStatementsAndStoredValuesFollowAChange() {
    Query query = prepare("SELECT m, ms FROM t WHERE m < 'glad' AND m = ANY (enum_range(m))");
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      run(other, "ALTER TYPE mood ADD VALUE 'fine' BEFORE 'glad'");
      run(other, "INSERT INTO t VALUES ('fine')");
      sql.sync().join();
      run(other, "ALTER TYPE mood RENAME VALUE 'sad' TO 'low'; ALTER TYPE mood RENAME TO spirit");
    }
    try (Result result = sql.execute(query)) {
      assertThat(result.toList()).map(row -> row.get(0)).containsExactly("low", "fine");
    }
    close();
    open();
    Row first = belfry
        .database("belfry")
        .read(tx -> tx.scan(Scan.of(tx.table("t"))).toList())
        .get(0);
    assertThat(first.get(0)).hasToString("low");
    assertThat(first.table().column("ms").typeName()).isEqualTo("spirit[]");
    assertFails("23505", "INSERT INTO t DEFAULT VALUES");
  }

  @Test
  void aSnapshotFromBeforeARenameIsNotMisread() {
    run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    try (SqlSession other = SqlSession.open(belfry, "belfry")) {
      run(other, "ALTER TYPE mood RENAME VALUE 'sad' TO 'low'");
    }
    assertFails("40001", "SELECT m FROM t");
  }

  @Test
  void theJavaApiWritesValuesThatAFeedShowsAsJson() {
    run("CREATE CHANNEL changes FOR TABLE t; LISTEN changes");
    Row row;
    try (WriteTransaction tx = belfry.database("belfry").beginWrite(Isolation.READ_COMMITTED)) {
      Table table = tx.table("t");
      Row.Builder values = table.row();
      List<String> texts = List.of("glad", "{sad}", "[0:1]={7,NULL}", "y");
      for (int i = 0; i < texts.size(); i++) {
        values.set(i, ColumnParser.of(tx, table.columns().get(i)).parse(texts.get(i)));
      }
      row = tx.insert(values.build());
      tx.commit();
    }
    assertThat(((CustomValue) row.get(2)).elements()).containsExactly("7", null);
    assertThat(sql.session().listener().drain(1).get(0).payload())
        .contains("\"row\":{\"m\":\"glad\",\"ms\":[\"sad\"],\"n\":[7,null],\"c\":\"y \"}");
    assertThat(sql.query("SELECT n FROM t WHERE m = $1", "sad"))
        .containsExactly(List.of(List.of(List.of(1), List.of(2))));
  }

  @Test
  void noticesAreSentAsClientMinMessagesAllows() {
    run("DROP TYPE IF EXISTS nothing");
    assertThat(sql.takeNotices()).map(Notice::level).containsExactly(Notice.Level.NOTICE);
    run("SET client_min_messages = warning; DROP TYPE IF EXISTS nothing");
    assertThat(sql.takeNotices()).isEmpty();
  }

  @Test
  void rowsThatDoubleAtEachLevelAreRefusedQuickly() {
    String fixed = "SELECT ROW(1) r";
    for (int level = 0; level < 30; level++) {
      fixed = "SELECT ROW(r, r) r FROM (" + fixed + " OFFSET 0) s";
    }
    assertFails("54000", fixed);
    assertFails("54000", "SELECT " + "ROW('\"', ".repeat(40) + "1" + ")".repeat(40));
    assertFails("54001", """
        WITH RECURSIVE w (r) AS (SELECT coalesce(ROW(1), ROW()) UNION ALL SELECT ROW(r) FROM w)
        SELECT count(*) FROM w""");
  }

  @Test
  void rowsAndArraysComeBackFromTheDiskAsTheyWere() {
    String query = """
        SELECT ROW(t, g, ARRAY[ROW(g, n)]), array_fill(m, '{2,1}', '{0,3}')
        FROM t, generate_series(1, 2000) g ORDER BY g DESC""";
    List<String> inMemory = run(query);
    assertThat(run("SET work_mem = '64kB'; " + query)).isEqualTo(inMemory);
  }
}
