package dev.belfry.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The exact messages that answer exact messages. */
class ProtocolTest {
  private static Served served;
  private Client client;

  @BeforeAll
  static void start(@TempDir Path directory) {
    served = new Served(directory);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @BeforeEach
  void connect() throws IOException {
    client = served.client();
    client.query("DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY, v text)");
    client.query("INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  @Test
  void newerProtocolIsNegotiatedDownAndOptionsAreSettings() throws IOException {
    try (Client newer = served.stranger()) {
      newer.send(
          0,
          Client.VERSION_3_0 + 2,
          "user",
          "belfry",
          "_pq_.x",
          "1",
          "options",
          "-c application_name=a\\ b --TimeZone=Asia/Tokyo",
          "");
      Client.Message negotiation = newer.read();
      assertThat(negotiation.type).isEqualTo('v');
      assertThat(negotiation.body.getInt(0)).isEqualTo(Client.VERSION_3_0);
      assertThat(negotiation.texts(8)).startsWith("_pq_.x");
      newer.authenticate(Served.PASSWORD);
      assertThat(newer.untilReady())
          .contains(
              "S application_name=a b", "S TimeZone=Asia/Tokyo", "S client_encoding=UTF8", "K");
    }
  }

  @Test
  void changedSettingIsReportedBeforeReady() throws IOException {
    assertThat(client.query("SET application_name = 'x'"))
        .containsExactly("C SET", "S application_name=x", "Z I");
  }

  @Test
  void statementsOfSqlAndOfTheProtocolShareTheirNames() throws IOException {
    client.query("PREPARE said AS SELECT v FROM t WHERE id = 2");
    assertThat(client.bind("", "said").send('E', "", 0).sync()).contains("D b");
    client.parse("parsed", "SELECT v FROM t WHERE id = $1").sync();
    assertThat(client.query("EXECUTE parsed (3)")).contains("D c", "C SELECT 1");
    assertThat(client.query("EXPLAIN EXECUTE parsed (3)")).contains("C EXPLAIN");
    assertThat(client.query("PREPARE parsed AS SELECT 1")).contains("E 42P05");
    assertThat(client.parse("said", "SELECT 1").sync()).contains("E 42P05");
    client.send('C', "Ssaid").sync();
    assertThat(client.query("EXECUTE said")).contains("E 26000");
  }

  @Test
  void cursorsAndPortalsShareTheirNames() throws IOException {
    client.query("BEGIN; DECLARE declared CURSOR FOR SELECT v FROM t ORDER BY id");
    assertThat(client.send('E', "declared", 1).sync()).containsExactly("D a", "s", "Z T");
    assertThat(client.query("FETCH declared")).contains("D b", "C FETCH 1");
    assertThat(client.send('E', "declared", 0).sync()).containsExactly("D c", "C SELECT 1", "Z T");
    client.parse("", "SELECT v FROM t ORDER BY id").bind("bound", "").sync();
    assertThat(client.query("MOVE 1 bound; FETCH bound")).contains("C MOVE 1", "D b");
    assertThat(client.send('E', "bound", 0).sync()).containsExactly("D c", "C SELECT 1", "Z T");
    assertThat(client.query("DECLARE b BINARY CURSOR FOR SELECT 1094861636; FETCH b"))
        .contains("D ABCD");
    assertThat(client.query("DECLARE bound CURSOR FOR SELECT 1")).contains("E 42P03");
  }

  @Test
  void emptyRequests() throws IOException {
    assertThat(client.query(" ; ")).containsExactly("I", "Z I");
    assertThat(client.sync()).containsExactly("Z I");
    assertThat(client.run("").send('D', "P").sync()).containsExactly("1", "2", "I", "n", "Z I");
  }

  @Test
  void errorUndoesAndSkipsUpToSync() throws IOException {
    client.run("INSERT INTO t VALUES (4)").run("INSERT INTO t VALUES (1)").run("DELETE FROM t");
    assertThat(client.sync()).containsExactly("1", "2", "C INSERT 0 1", "1", "2", "E 23505", "Z I");
    assertThat(client.query("SELECT count(*) FROM t")).contains("D 3");
  }

  @Test
  void errorNamesItsPositionOrConstraint() throws IOException {
    assertThat(client.send('Q', "SELECT 1 +* FROM").read().field('P')).isNotEmpty();
    client.untilReady();
    assertThat(client.send('Q', "INSERT INTO t VALUES (1)").read().field('n')).isEqualTo("t_pkey");
  }

  @Test
  void portalOutlivesSyncOnlyInATransaction() throws IOException {
    client.parse("s", "SELECT id FROM t ORDER BY id").bind("p", "s").send('E', "p", 2);
    assertThat(client.sync()).containsExactly("1", "2", "D 1", "D 2", "s", "Z I");
    assertThat(client.send('E', "p", 2).sync()).containsExactly("E 34000", "Z I");

    client.query("BEGIN");
    assertThat(client.bind("p", "s").send('E', "p", 2).sync()).endsWith("s", "Z T");
    client.query("INSERT INTO t VALUES (4)");
    assertThat(client.send('E', "p", 2).sync()).containsExactly("D 3", "C SELECT 1", "Z T");
    client.query("COMMIT; BEGIN");
    assertThat(client.send('E', "p", 2).sync()).containsExactly("E 34000", "Z E");
  }

  @Test
  void rowLimitDoesNotCutAWriteShort() throws IOException {
    client.parse("", "UPDATE t SET v = 'z' RETURNING v").bind("", "").send('E', "", 1);
    assertThat(client.sync()).containsExactly("1", "2", "D z", "s", "Z I");
    assertThat(client.query("SELECT count(*) FROM t WHERE v = 'z'")).contains("D 3");
  }

  @Test
  void namesAreCheckedAndFreed() throws IOException {
    assertThat(client.parse("s", "SELECT 1").parse("s", "SELECT 2").sync()).contains("E 42P05");
    assertThat(client.bind("p", "s").bind("p", "s").sync()).contains("E 42P03");
    assertThat(client.parse("", "SELECT 1; SELECT 2").sync()).contains("E 42601");
    assertThat(client.query("DEALLOCATE s")).containsExactly("C DEALLOCATE", "Z I");
    assertThat(client.bind("", "s").sync()).contains("E 26000");
    assertThat(client.parse("s", "SELECT 1").run("DISCARD ALL").sync()).contains("C DISCARD ALL");
    assertThat(client.send('C', "Ss").send('D', "Ss").sync())
        .containsExactly("3", "E 26000", "Z I");
  }

  @Test
  void inferredParametersAreDescribed() throws IOException {
    client
        .parse("", "SELECT v FROM t WHERE id = ANY($1) LIMIT $2")
        .send('D', "S")
        .send('H')
        .read();
    Client.Message description = client.read();
    assertThat(List.of(description.body.getInt(2), description.body.getInt(6)))
        .containsExactly(1007, 20);
  }

  @Test
  void malformedBodyFailsTheRequestButNotTheConnection() throws IOException {
    client.parse("s", "SELECT v FROM t WHERE id = $1").sync();
    assertThat(client.bind("", "s").sync()).containsExactly("E 08P01", "Z I");
    assertThat(
            client.send('B', "", "s", (short) 0, (short) 1, Integer.MAX_VALUE).sync())
        .containsExactly("E 08P01", "Z I");
    assertThat(client.send('Q', (Object) new byte[] {'x', -1, 0}).untilReady())
        .containsExactly("E 22021", "Z I");
    assertThat(client.send('F', 1).untilReady()).containsExactly("E 0A000", "Z I");
    client.query("BEGIN");
    assertThat(client.send('E').sync()).containsExactly("E 08P01", "Z E");
  }

  @Test
  void messagesMayArriveAByteAtATime() throws IOException {
    for (byte next : Client.message('Q', "SELECT 7")) {
      client.socket.getOutputStream().write(next);
    }
    assertThat(client.untilReady()).containsExactly("T", "D 7", "C SELECT 1", "Z I");
  }

  @Test
  void copyTakesRowsSplitAnywhereAndFailsWhole() throws IOException {
    client.run("COPY t FROM STDIN").send('S');
    assertThat(copy("4\tfo").copy("ur\n5\t\\N\n").client.send('c').sync())
        .containsExactly("1", "2", "G", "C COPY 2", "Z I");

    client.send('Q', "COPY t FROM STDIN");
    assertThat(copy("6\tsix\n").client.send('f', "no").untilReady())
        .containsExactly("G", "E 57014", "Z I");

    client.send('Q', "COPY t FROM STDIN");
    assertThat(copy("x\ty\n").copy("7\tlate\n").client.send('c').untilReady())
        .containsExactly("G", "E 22P02", "Z I");
    assertThat(client.query("COPY t TO STDOUT"))
        .containsExactly("H", "d", "d", "d", "d", "d", "c", "C COPY 5", "Z I");
  }

  private ProtocolTest copy(String data) throws IOException {
    client.send('d', (Object) data.getBytes(UTF_8));
    return this;
  }

  @Test
  void answersAreSentBeforeALaterRequestBlocks() throws IOException {
    try (Client other = served.client()) {
      other.query("BEGIN; UPDATE t SET v = 'x'");
      client
          .socket
          .getOutputStream()
          .write(Bytes.concat(
              Client.message('Q', "SELECT count(*) FROM t"), Client.message('Q', "DELETE FROM t")));
      assertThat(client.untilReady()).contains("D 3");
      other.query("COMMIT");
      assertThat(client.untilReady()).containsExactly("C DELETE 3", "Z I");
    }
  }

  @Test
  void cancelNeedsTheSecret() throws IOException {
    try (Client other = served.client()) {
      other.query("BEGIN; UPDATE t SET v = 'x'");
      client.send('Q', "DELETE FROM t WHERE id = 1");
      served.awaitBlocked(1);
      cancel(client.secret + 1);
      other.query("COMMIT");
      assertThat(client.untilReady()).containsExactly("C DELETE 1", "Z I");

      other.query("BEGIN; UPDATE t SET v = 'y'");
      client.send('Q', "DELETE FROM t");
      served.awaitBlocked(1);
      cancel(client.secret);
      assertThat(client.untilReady()).containsExactly("E 57014", "Z I");
    }
  }

  private void cancel(int secret) throws IOException {
    try (Client canceller = served.stranger()) {
      assertThat(canceller.send(0, 80877103).readByte()).isEqualTo('N');
      assertThat(canceller.send(0, 80877102, client.processId, secret).untilClosed())
          .isEmpty();
    }
  }

  @Test
  void notificationWaitsForTheEndOfAnImplicitTransaction() throws IOException {
    client.query("LISTEN c");
    client.run("SELECT 1").send('H');
    assertThat(List.of(client.read(), client.read(), client.read(), client.read()))
        .hasToString("[1, 2, D 1, C SELECT 1]");
    served.belfry.database("belfry").write(tx -> tx.publish("c", "x"));
    assertThat(client.run("SELECT 2").sync())
        .containsExactly("1", "2", "D 2", "C SELECT 1", "A c x", "Z I");
  }

  @Test
  void payloadThatIsNotTextStaysOneMessage() throws IOException {
    client.query("LISTEN c");
    served.belfry.database("belfry").write(tx -> tx.publish("c", new byte[] {'a', 0, -1, 'b'}));
    assertThat(client.read().texts(4)).containsExactly("c", "a\uFFFD\uFFFDb", "");
  }
}
