package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The statements and functions of retained channels, feeds and patterns. */
class ChannelStatementsTest extends SqlTestBase {
  @Test
  void replaysAndResumesFromASubscription() {
    run("CREATE CHANNEL orders RETAIN '1GB'; CREATE CHANNEL IF NOT EXISTS orders");
    run("ALTER CHANNEL orders RETAIN '2 days'");
    run("SELECT pg_notify('orders', 'n' || i) FROM generate_series(1, 3) i");
    run("LISTEN orders FROM 1");
    assertThat(heard()).containsExactly("2 n2", "3 n3");

    assertThat(sql.query("SELECT belfry_acknowledge('orders', 'billing', $1, $2)", 1, 2))
        .containsExactly(List.of(2L));
    assertFails("55000", "SELECT belfry_acknowledge('orders', 'billing', 2, 3)");
    assertFails("25006", "BEGIN READ ONLY; SELECT belfry_set_position('orders', 'billing', 0)");
    run("ROLLBACK; LISTEN orders FROM SUBSCRIPTION billing");
    assertThat(heard()).containsExactly("3 n3");
    assertThat(run("SHOW CHANNELS")).containsExactly("orders|null|2d|1|3|3|50");
    assertThat(run("SHOW SUBSCRIPTIONS")).containsExactly("orders|billing|2|1|0");

    assertThat(run("DROP SUBSCRIPTION billing ON orders")).containsExactly("DROP SUBSCRIPTION");
    assertFails("42704", "DROP SUBSCRIPTION billing ON orders");
    assertThat(run("SELECT belfry_position('orders', 'billing')")).containsExactly("0");
    assertThat(run("UNLISTEN orders; DROP CHANNEL IF EXISTS orders, absent"))
        .containsExactly("DROP CHANNEL");
    assertThat(run("SHOW CHANNELS")).isEmpty();
  }

  @Test
  void aRepeatableReadTellsWhereItsSnapshotEndsInAFeed() {
    run(
        "CREATE TABLE t (id int PRIMARY KEY); CREATE CHANNEL f FOR TABLE t; INSERT INTO t VALUES (1)");
    assertThat(run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t")).containsExactly("1");
    run(SqlSession.open(belfry, "belfry"), "DELETE FROM t");
    assertThat(run("SELECT belfry_last_position('f')")).containsExactly("1");
    run("LISTEN f FROM 1; COMMIT");
    assertThat(heard()).containsExactly("2 {\"op\":\"delete\",\"key\":{\"id\":1},\"row\":null}");
    assertFails("2BP01", "DROP TABLE t");
    run("DROP TABLE t CASCADE");
    assertThat(run("SHOW CHANNELS")).isEmpty();
  }

  @Test
  void listensToPatterns() {
    run("LISTEN LIKE 'orders.%'; NOTIFY \"orders.eu\", 'a'; NOTIFY orders, 'b'");
    assertThat(heard()).containsExactly("0 a");
    assertThat(run("SELECT * FROM pg_listening_channels()")).containsExactly("orders.%");
    run("UNLISTEN LIKE 'orders.%'; NOTIFY \"orders.eu\", 'c'");
    assertThat(heard()).isEmpty();
  }

  @Test
  void refusesBadInputByName() {
    run("CREATE CHANNEL c");
    assertThat(assertFails("22023", "CREATE CHANNEL d RETAIN 'a while'").position())
        .hasValue(25);
    assertThat(assertFails("22023", "LISTEN LIKE '%.eu'")).hasMessageContaining("%.eu");
    for (String position : List.of("-1", "1.5", "soon", "99999999999999999999", "1")) {
      assertThat(assertFails("22023", "LISTEN c FROM " + position))
          .hasMessageContainingAll("position", position);
    }
    assertFails("42601", "LISTEN c FROM");
    assertFails("42704", "LISTEN d FROM 0");
    assertFails("42704", "DROP CHANNEL d");
    assertFails("42704", "ALTER CHANNEL d RETAIN '1h'");
    assertFails("42710", "CREATE CHANNEL c");
    assertFails("42P01", "CREATE CHANNEL d FOR TABLE absent");
  }

  private List<String> heard() {
    return sql.session().listener().drain(100).stream()
        .map(each -> each.position() + " " + each.payload())
        .toList();
  }
}
