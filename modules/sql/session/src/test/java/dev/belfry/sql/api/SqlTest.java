package dev.belfry.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SQL as an application sees it. */
class SqlTest {
  private static Belfry belfry;

  @BeforeAll
  static void open(@TempDir Path folder) {
    belfry = Belfry.open(folder);
  }

  @AfterAll
  static void close() {
    belfry.close();
  }

  @Test
  void scriptGivesEachStatementsResult() {
    List<String> seen = new ArrayList<>();
    try (Sql sql = Sql.open(belfry, "belfry")) {
      sql.run(
          "CREATE TABLE t (id int, ok bool); INSERT INTO t VALUES (7, true); SELECT * FROM t",
          result -> {
            while (result.next()) {
              seen.add(result.columns() + " " + result.get(1) + " " + result.text(1));
            }
            seen.add(result.tag());
          });
      assertThat(seen).containsExactly("CREATE TABLE", "INSERT 0 1", "[id, ok] true t", "SELECT 1");
      assertThat(sql.query("SELECT id FROM t WHERE id = $1", 7)).containsExactly(List.of(7));
    }
  }

  @Test
  void intervalsComeAndGoAsText() {
    try (Sql sql = Sql.open(belfry, "belfry")) {
      assertThat(sql.query("SELECT $1::interval, $2::interval[], NULL", "90 min", "{1 day,NULL}"))
          .containsExactly(Arrays.asList("01:30:00", Arrays.asList("1 day", null), null));
      sql.run("SELECT interval '2 days'", result -> {
        assertThat(result.next()).isTrue();
        assertThat(result.get(0)).isEqualTo("2 days");
      });
    }
  }

  @Test
  void javaCallsJoinTheTransactionAndClosingRollsItBack() {
    try (Sql sql = Sql.open(belfry, "belfry")) {
      sql.query("LISTEN c");
      sql.query("BEGIN");
      sql.transaction().orElseThrow().publish("c", "hello");
      sql.query("COMMIT");
      assertThat(sql.session().listener().drain(10)).hasSize(1);
      sql.query("COMMIT");
      assertThat(sql.takeWarnings()).hasSize(1);
      sql.run("BEGIN; CREATE TABLE gone (id int)", result -> {});
    }
    try (Sql sql = Sql.open(belfry, "belfry")) {
      assertThatThrownBy(() -> sql.query("SELECT * FROM gone"))
          .isInstanceOfSatisfying(
              BelfryException.class, e -> assertThat(e.code()).isEqualTo(SqlState.UNKNOWN_TABLE));
    }
  }
}
