package dev.belfry.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A text that comes again gets a kept plan, and the answer that it would get without one. */
class RepeatedTextTest {
  private static final int OFTEN = 4;

  @TempDir
  Path directory;

  private Served served;
  private Client client;

  @BeforeEach
  void start() throws IOException {
    served = new Served(directory);
    client = served.client();
    client.query("""
        CREATE TABLE t (id bigint PRIMARY KEY, n int, small smallint, word varchar(3), day date);
        INSERT INTO t (id, n) SELECT i, 10 - i FROM generate_series(1, 4) i""");
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    served.close();
  }

  @Test
  void eachValueCounts() throws IOException {
    for (int id = 1; id <= OFTEN; id++) {
      assertThat(client.query("UPDATE t SET n = n + -" + id + " WHERE id = " + id))
          .contains("C UPDATE 1");
      assertThat(client.query("SELECT n FROM t WHERE id = " + id)).contains("D " + (10 - 2 * id));
      String text =
          "INSERT INTO t (id, word) VALUES (500000000%d, 'a''%1$d') RETURNING word".formatted(id);
      assertThat(client.query(text)).contains("D a'" + id);
      try (Client other = served.client()) {
        assertThat(other.query("SELECT query FROM pg_stat_activity")).contains("D " + text);
      }
    }
  }

  @Test
  void errorsAreThoseOfTheTextItself() throws IOException {
    assertSameAfter(
        "INSERT INTO t (id, day) VALUES (1%d, '2020-01-01')",
        "INSERT INTO t (id, day) VALUES (9, 'never')", "22007");
    assertSameAfter(
        "INSERT INTO t (id, word) VALUES (2%d, 'ab')",
        "INSERT INTO t (id, word) VALUES (9, 'abcd')", "22001");
    assertSameAfter(
        "UPDATE t SET small = %d WHERE id = 99",
        "UPDATE t SET small = 100000 WHERE id = 99", "22003");
    assertSameAfter(
        "SELECT n FROM t WHERE id = %d ORDER BY n, 1",
        "SELECT n FROM t WHERE id = 1 ORDER BY n, 2", "42P10");
  }

  @Test
  void changedDefinitionsAndRightsAreFollowed() throws IOException {
    client.query(
        "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS id, 'other' AS what; CREATE ROLE guest");
    for (String[] changeAndAnswer : new String[][] {
      {"ALTER TABLE t DROP n, DROP small, DROP word, DROP day", "D 1 C"},
      {"SET search_path = s", "other"},
      {"RESET search_path; SET ROLE guest", "42501"}
    }) {
      for (int i = 0; i < OFTEN; i++) {
        assertThat(client.query("SELECT * FROM t WHERE id = 1")).contains("C SELECT 1");
        assertThat(client.run("SELECT * FROM t WHERE id < 2").sync()).contains("C SELECT 1");
      }
      client.query(changeAndAnswer[0]);
      assertThat(String.join(" ", client.query("SELECT * FROM t WHERE id = 1")))
          .contains(changeAndAnswer[1]);
      assertThat(String.join(" ", client.run("SELECT * FROM t WHERE id < 2").sync()))
          .contains(changeAndAnswer[1]);
    }
  }

  @Test
  void valueIsReadByTheTypeThatItsColumnGetsWhileItWaits() throws IOException {
    String insert = "INSERT INTO t (id, day) VALUES (1%d, '2020-01-01 12:30') RETURNING id";
    for (int i = 0; i < OFTEN; i++) {
      client.query(insert.formatted(i));
    }
    try (Client migration = served.client()) {
      migration.query("BEGIN; ALTER TABLE t ALTER day TYPE timestamp");
      client.send('Q', insert.formatted(9));
      served.awaitBlocked(1);
      migration.query("COMMIT");
    }
    assertThat(client.untilReady()).contains("D 19");
    assertThat(client.query("SELECT day FROM t WHERE id = 19")).contains("D 2020-01-01 12:30:00");
  }

  @Test
  void literalIsReadAnewEachTime() throws IOException {
    String text = "SELECT extract(epoch FROM '1970-01-01'::timestamptz)::int";
    for (int i = 0; i < OFTEN; i++) {
      assertThat(client.run(text).sync()).contains("D 0");
    }
    client.query("SET TimeZone = 'Asia/Tokyo'");
    assertThat(client.run(text).sync()).contains("D -32400");
  }

  private void assertSameAfter(String usual, String faulty, String code) throws IOException {
    Client.Message first = errorOf(faulty);
    for (int i = 0; i < OFTEN; i++) {
      assertThat(client.query(usual.formatted(i))).noneMatch(message -> message.startsWith("E"));
    }
    Client.Message later = errorOf(faulty);
    assertThat(later.field('C')).isEqualTo(code);
    assertThat(later.texts(0)).isEqualTo(first.texts(0));
  }

  private Client.Message errorOf(String text) throws IOException {
    Client.Message error = client.send('Q', text).read();
    client.untilReady();
    return error;
  }
}
