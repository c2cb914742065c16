package dev.belfry.pgwire;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Reservation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a client makes the server hold is refused at the budget, and given back afterwards. */
class MemoryTest {
  private static final int MB = 1 << 20;

  @TempDir
  Path directory;

  private final List<Client> clients = new ArrayList<>();
  private Served served;
  private Client bystander;
  private Client greedy;

  @BeforeEach
  void start() throws IOException {
    served = new Served(directory, "memory=16MB", "cache_size=1MB", "queue_cache_size=64kB");
    bystander = client();
    greedy = client();
    bystander.query("CREATE TABLE small (n int); CREATE TABLE t (id int PRIMARY KEY, v text)");
  }

  @AfterEach
  void othersGoOnAndAllIsGivenBack() throws IOException {
    try (Served stopping = served) {
      assertThat(bystander.query("INSERT INTO small VALUES (1); NOTIFY small"))
          .containsExactly("C INSERT 0 1", "C NOTIFY", "Z I");
      for (Client client : clients) {
        client.close();
      }
      awaitOrFail("only caches hold memory", () -> reservedBytes() < 2 * MB);
    }
  }

  @Test
  void preparedStatements() throws IOException {
    int prepared = 0;
    List<String> reply;
    do {
      reply =
          greedy.parse("s" + prepared++, "SELECT id, v FROM t WHERE id = $1").sync();
    } while (reply.contains("1"));
    assertThat(reply).containsExactly("E 53200", "Z I");
    assertThat(prepared).isGreaterThan(1000);
    assertThat(client().parse("mine", "SELECT 1").sync()).containsExactly("1", "Z I");

    greedy.query("DEALLOCATE ALL");
    assertThat(reservedBytes()).isLessThan(2 * MB);
  }

  @Test
  void plansThatIdleConnectionsKeepLeaveRoomForWork() throws IOException {
    for (Client idle : List.of(bystander, client(), client(), client())) {
      for (int text = 0; text < 64; text++) {
        String query = "SELECT /* %s */ %d".formatted("long".repeat(2000), text);
        idle.parse("", query).parse("", query);
      }
      assertThat(idle.sync()).containsOnly("1", "Z I");
    }
    assertThat(greedy.query("SELECT length(repeat('x', 2 << 20))")).contains("D " + 2 * MB);
  }

  @Test
  void messageWithoutRoomFailsOnlyItsRequest() throws IOException {
    byte[] value = new byte[10 * MB];
    greedy.parse("", "SELECT length($1::text)").sync();
    greedy.send('B', "", "", (short) 0, (short) 1, value.length, value, (short) 0);
    assertThat(greedy.send('E', "", 0).sync()).containsExactly("E 53200", "Z I");
    assertThat(greedy.query("SELECT '" + "x".repeat(10 * MB) + "'"))
        .containsExactly("E 53200", "Z I");
    assertThat(greedy.query("SELECT length('" + "x".repeat(MB) + "')")).contains("D " + MB);
  }

  @Test
  void scanDecodesNoLongValuesAhead() throws IOException {
    greedy.query("INSERT INTO t SELECT generate_series(1, 3000)");
    greedy.query("ALTER TABLE t ADD long text DEFAULT repeat('x', 50000)");
    greedy.query("BEGIN; DECLARE c CURSOR FOR SELECT ascii(long) FROM t");
    long before = liveHeapBytes();
    assertThat(greedy.query("MOVE 1500 IN c")).contains("C MOVE 1500");
    assertThat(liveHeapBytes() - before).isLessThan(8 * MB);
  }

  @Test
  void copyDataWithoutRoomFailsTheCopy() throws IOException {
    greedy.send('Q', "COPY t FROM STDIN").send('d', (Object) "1\tone\n".getBytes(UTF_8));
    greedy.send('d', (Object) new byte[10 * MB]).send('c');
    assertThat(greedy.untilReady()).containsExactly("G", "E 53200", "Z I");
    assertThat(greedy.query("SELECT count(*) FROM t")).contains("D 0");
  }

  @Test
  void openPortals() throws IOException {
    greedy.query("INSERT INTO t SELECT g, 'row' FROM generate_series(1, 1000) g");
    greedy.query("BEGIN");
    greedy.parse("all", "SELECT * FROM t");
    List<String> reply;
    int opened = 0;
    do {
      String portal = "p" + opened++;
      reply = greedy.bind(portal, "all").send('E', portal, 1).sync();
    } while (reply.contains("s"));
    assertThat(reply).endsWith("E 53200", "Z E");
    assertThat(opened).isGreaterThan(100);
  }

  @Test
  void groupsThatTheScanCannotHoldSpill() throws IOException {
    for (int from = 0; from < 60_000; from += 4000) {
      greedy.query("INSERT INTO t SELECT g, 'v' || g FROM generate_series(%d, %d) g"
          .formatted(from, from + 3999));
    }
    assertThat(greedy.query("SELECT v, count(*) FROM t GROUP BY v ORDER BY 2, 1 LIMIT 1"))
        .contains("D v0|1");
  }

  @Test
  void notificationsOfOneTransaction() throws IOException {
    assertThat(greedy.query(
            "SELECT count(pg_notify('c', g || repeat('x', 7000))) FROM generate_series(1, 3000) g"))
        .contains("E 53200");
  }

  @Test
  void channelsOfOneSession() throws IOException {
    List<String> reply;
    int channels = 0;
    do {
      StringBuilder script = new StringBuilder();
      for (int i = 0; i < 1000; i++) {
        script.append("LISTEN c").append(channels++).append(';');
      }
      reply = greedy.query(script.toString());
    } while (!reply.contains("E 53200") && channels < 100_000);
    assertThat(channels).isBetween(10_000, 50_000);
    greedy.query("UNLISTEN *");
    assertThat(reservedBytes()).isLessThan(2 * MB);
  }

  @Test
  void replaysThatNobodyReads() throws IOException {
    bystander.query("CREATE CHANNEL r RETAIN '1GB'");
    for (int i = 0; i < 40; i++) {
      bystander.query(
          "SELECT count(pg_notify('r', g || repeat('x', 1000))) FROM generate_series(1, 250) g");
    }
    long before = reservedBytes();
    for (int i = 0; i < 20; i++) {
      Client stalled = client();
      stalled.socket.setReceiveBufferSize(4096);
      stalled.send('Q', "LISTEN r FROM 0");
    }
    awaitOrFail("their replies are counted", () -> reservedBytes() > before + 20 * (24 << 10));

    greedy.send('Q', "LISTEN r FROM 0");
    int heard = 0;
    while (heard < 10_000) {
      Client.Message message = greedy.read();
      assertThat(message.type).isNotEqualTo('E');
      heard += message.type == 'A' ? 1 : 0;
    }
    assertThat(reservedBytes()).isLessThan(before + 2 * MB);
  }

  @Test
  void resultsStreamWhileOnlyTheLastOfTheBudgetIsLeft() throws IOException {
    try (Reservation rest = served.belfry.memory().reserve("a test")) {
      rest.growToLimit(16 * MB - reservedBytes() - MB);
      assertThat(greedy.query("SELECT g, repeat('x', 100) FROM generate_series(1, 50000) g"))
          .endsWith("C SELECT 50000", "Z I");
      assertThat(greedy.query("SELECT repeat('x', 400000)")).contains("E 53200");
    }
  }

  @Test
  void portalsCountTheStatementsThatOnlyTheyKeep() throws IOException {
    greedy.query("BEGIN");
    String text = "SELECT '" + "x".repeat(100_000) + "'";
    List<String> reply;
    int opened = 0;
    do {
      reply = greedy.parse("", text).bind("p" + opened++, "").sync();
    } while (reply.contains("2") && opened < 200);
    assertThat(reply).endsWith("E 53200", "Z E");
    greedy.query("ROLLBACK");
    assertThat(reservedBytes()).isLessThan(2 * MB);
  }

  @Test
  void numericParametersCountWithTheSizeOfTheirValues() throws IOException {
    greedy.query("BEGIN");
    greedy.parse("s", "SELECT $1::numeric[] IS NULL").sync();
    byte[] value = ("{1" + ",1e9000".repeat(100) + "}").getBytes(UTF_8);
    List<String> reply;
    int opened = 0;
    do {
      reply = greedy
          .send('B', "p" + opened++, "s", (short) 0, (short) 1, value.length, value, (short) 0)
          .sync();
    } while (reply.contains("2") && opened < 50);
    assertThat(reply).containsExactly("E 53200", "Z E");
    assertThat(opened).isGreaterThan(10);
  }

  @Test
  void listenerOutlivesLargeNotificationsAfterSmallOnesWhileMemoryIsShort() throws IOException {
    Client listener = client();
    listener.query("LISTEN c");
    listener.query("BEGIN");
    bystander.query("SELECT count(pg_notify('c', g::text)) FROM generate_series(1, 300) g");
    bystander.query(
        "SELECT count(pg_notify('c', g || repeat('x', 7000))) FROM generate_series(1, 100) g");
    try (Reservation rest = served.belfry.memory().reserve("a test")) {
      rest.growToLimit(16 * MB - reservedBytes() - MB);
      listener.send('Q', "COMMIT");
      for (int heard = 0; heard < 400; ) {
        Client.Message message = listener.read();
        assertThat(message.type).isNotEqualTo('E');
        heard += message.type == 'A' ? 1 : 0;
      }
    }
  }

  private long reservedBytes() {
    return served.belfry.memory().reservedBytes();
  }

  private Client client() throws IOException {
    clients.add(served.client());
    return clients.get(clients.size() - 1);
  }

  private static long liveHeapBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
