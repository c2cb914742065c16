package dev.belfry.pgwire;

import static dev.belfry.pgwire.AccessTest.assertFails;
import static dev.belfry.pgwire.DriverTest.run;
import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.AdvisoryLock;
import dev.belfry.api.LockWait;
import dev.belfry.api.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that ask too much, stall or vanish, and a server that stops. */
class LimitsTest {
  /** Looked up, so that a change of its name fails the tests that wait for it. */
  private static final Class<?> PORTAL =
      requireNonNull(Class.forName(Gateway.class.getModule(), "dev.belfry.protocol.Portal"));

  @TempDir
  Path directory;

  private Served served;
  private final List<Client> clients = new ArrayList<>();

  private Client client() throws IOException {
    clients.add(served.client());
    return clients.get(clients.size() - 1);
  }

  @AfterEach
  void stop() throws IOException {
    for (Client client : clients) {
      client.close();
    }
    served.close();
  }

  @Test
  void longMessageIsRefusedFromItsHeader() throws Exception {
    served = new Served(directory, "max_message_size=100kB");
    Client client = client();
    client
        .socket
        .getOutputStream()
        .write(ByteBuffer.allocate(5).put((byte) 'Q').putInt(Integer.MAX_VALUE).array());
    assertThat(client.read().field('M')).contains("102400", "belfry.max_message_size");
    try (Connection connection = served.jdbc()) {
      run(connection, "SELECT '" + "x".repeat(100_000) + "'");
      assertFails("54000", () -> run(connection, "SELECT '" + "x".repeat(5_000_000) + "'"));
    }
    try (Client stranger = served.stranger()) {
      stranger
          .socket
          .getOutputStream()
          .write(ByteBuffer.allocate(4).putInt(10_001).array());
      assertThat(stranger.untilClosed()).containsExactly("E 08P01");
    }
  }

  @Test
  void connectionsAreLimited() throws Exception {
    served = new Served(directory, "max_connections=2");
    client();
    Client second = client();
    assertFails("53300", served::jdbc);
    assertThat(second.send('X').untilClosed()).isEmpty();
    assertThat(client().query("SELECT 1")).contains("D 1");
  }

  @Test
  void strangersAreLimitedInNumber() throws Exception {
    served = new Served(directory, "max_connections=2");
    for (int i = 0; i < 100; i++) {
      clients.add(served.stranger());
      assertThat(clients.get(i).send(0, 80877103).readByte()).isEqualTo('N');
    }
    try (Client extra = served.stranger()) {
      assertThat(extra.untilClosed()).containsExactly("E 53300");
    }
  }

  @Test
  void strangerIsLimitedInTime() throws Exception {
    served = new Served(directory, "authentication_timeout=50ms");
    try (Client stranger = served.stranger()) {
      assertThat(stranger.untilClosed()).containsExactly("E 57014");
    }
  }

  @Test
  void droppedConnectionFreesItsLocksAndChannelsEvenWhileItWaits() throws Exception {
    served = new Served(directory);
    Client holder = client();
    Client dropped = client();
    holder.query("CREATE TABLE t (id int PRIMARY KEY)");
    holder.query("BEGIN; INSERT INTO t VALUES (1)");
    dropped.query("LISTEN c");
    dropped.send('Q', "BEGIN; INSERT INTO t VALUES (2); INSERT INTO t VALUES (1)");
    served.awaitBlocked(1);
    dropped.close();
    assertThat(client().query("INSERT INTO t VALUES (2)")).contains("C INSERT 0 1");
    awaitOrFail("no channel", () -> served.belfry.management().channels().rows().isEmpty());
    holder.close();
    assertThat(client().query("INSERT INTO t VALUES (1)")).contains("C INSERT 0 1");
  }

  @Test
  void manyBlockedConnectionsStallNoOther() throws Exception {
    served = new Served(directory, "gateway_threads=1");
    Client holder = client();
    holder.query("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0)");
    holder.query("BEGIN; UPDATE t SET n = 1");
    for (int i = 0; i < 40; i++) {
      client().send('Q', "UPDATE t SET n = n + 1 WHERE id = 1");
    }
    served.awaitBlocked(40);
    assertThat(holder.query("SELECT sum(n) FROM t; COMMIT")).contains("D 1", "C COMMIT");
    for (Client waiter : clients.subList(1, clients.size())) {
      assertThat(waiter.untilReady()).containsExactly("C UPDATE 1", "Z I");
    }
    assertThat(holder.query("SELECT n FROM t")).contains("D 41");
  }

  @Test
  void statementThatBlocksOnTheLoopsThreadHoldsNobodyUp() throws Exception {
    served = new Served(directory, "gateway_threads=1");
    Client alone = client();
    try (Session holder = served.belfry.database("belfry").openSession()) {
      holder.lock(AdvisoryLock.exclusive(7), LockWait.WAIT);
      alone.send('Q', "SELECT pg_advisory_lock_shared(7)");
      served.awaitBlocked(1);
      Client trusted = client();
      for (int i = 0; i < 200; i++) {
        assertThat(trusted.query("SELECT pg_try_advisory_lock_shared(7)")).contains("D f");
      }
      trusted.send('Q', "SELECT pg_advisory_lock_shared(7)");
      served.awaitBlocked(2);
      assertThat(client().query("SELECT 1")).contains("D 1");
    }
    assertThat(alone.untilReady()).endsWith("C SELECT 1", "Z I");
    assertThat(clients.get(1).untilReady()).endsWith("C SELECT 1", "Z I");
  }

  @Test
  void longTransactionCommitsOffTheEventLoop() throws Exception {
    served = new Served(directory, "gateway_threads=1");
    try (Session listening = served.belfry.database("belfry").openSession()) {
      listening.write(tx -> tx.listen("c"));
      listening.listener().drain(1);
      listening.declareCallbacksNonBlocking(); // so that it is called by the committing thread
      CompletableFuture<String> committer = new CompletableFuture<>();
      listening
          .listener()
          .onReady(() -> committer.complete(Arrays.toString(new Throwable().getStackTrace())));
      var unused = client(); // so that the other does not have the loop to itself
      Client client = client();
      client.query("BEGIN; NOTIFY c; SELECT pg_sleep(0.02)");
      assertThat(client.query("COMMIT")).containsExactly("C COMMIT", "Z I");
      assertThat(committer.get(30, SECONDS)).contains("Conversation.runOnWorker");
    }
  }

  @Test
  void cancelBetweenTwoStatementsEndsTheQuery() throws Exception {
    served = new Served(directory);
    Client holder = client();
    holder.query("CREATE TABLE t (id int)");
    Client client = client();
    client.socket.setReceiveBufferSize(4096);
    // Each statement is over before its row is sent, so the query stalls between two of them.
    String wide = "SELECT '" + "x".repeat(100_000) + "';";
    client.send('Q', wide.repeat(200) + "INSERT INTO t VALUES (1)");
    awaitOrFail("rows are arriving", client::hasUnreadBytes);
    awaitStall();
    try (Client canceller = served.stranger()) {
      canceller.send(0, 80877102, client.processId, client.secret).untilClosed();
    }
    client.socket.setReceiveBufferSize(1 << 20);
    assertThat(client.untilReady()).endsWith("E 57014", "Z I");
    assertThat(client.query("SELECT count(*) FROM t")).contains("D 0");
  }

  @Test
  void resultLargerThanTheHeapWaitsForItsReader() throws Exception {
    served = new Served(directory);
    Client slow = client();
    slow.send('Q', "SELECT g, repeat('x', 100000) FROM generate_series(1, 1000000) g")
        .read();
    for (int row = 1; row <= 300; row++) {
      assertThat(slow.read().values().get(0)).isEqualTo(Integer.toString(row));
    }
    assertThat(client().query("SELECT 1")).contains("D 1");
    awaitStall();
  }

  @Test
  void operatorsDisconnectEndsAClientThatDoesNotRead() throws Exception {
    served = new Served(directory, "max_connections=1");
    Client stalled = client();
    stalled.send('Q', "SELECT repeat('x', 10000000) FROM generate_series(1, 1000)");
    awaitOrFail("rows are arriving", stalled::hasUnreadBytes);
    awaitStall();
    served.belfry.management().disconnect(stalled.processId);
    awaitOrFail("its place is free", () -> {
      try (Client next = served.stranger()) {
        next.logIn("belfry");
        return true;
      } catch (IOException tooManyConnections) {
        return false;
      }
    });
  }

  private static void awaitStall() {
    awaitOrFail(
        "no thread is running the statement",
        () -> Thread.getAllStackTraces().values().stream()
            .flatMap(Arrays::stream)
            .noneMatch(frame -> frame.getClassName().equals(PORTAL.getName())));
  }

  @Test
  void listenerThatStopsReadingIsDroppedAndToldSoWithoutAGap() throws Exception {
    served = new Served(directory, "queue=memory", "memory_queue_size=1MB");
    Client stalled = client();
    stalled.query("LISTEN c");
    String padding = " " + "x".repeat(50_000);
    for (int i = 0; i < 1000; i++) {
      String payload = i + padding;
      served.belfry.database("belfry").write(tx -> tx.publish("c", payload));
    }
    List<String> heard = stalled.untilClosed();
    assertThat(heard.remove(heard.size() - 1)).isEqualTo("E 54000");
    for (int i = 0; i < heard.size(); i++) {
      assertThat(heard.get(i)).startsWith("A c " + i + " ");
    }
  }

  @Test
  void operatorsDisconnectReachesAnIdleClient() throws Exception {
    served = new Served(directory);
    Client client = client();
    served.belfry.management().disconnect(client.processId);
    assertThat(client.untilClosed()).containsExactly("E 57P01");
  }

  @Test
  void operatorsDisconnectReachesAClientInsideATransaction() throws Exception {
    served = new Served(directory);
    client().query("CREATE TABLE t (id int)");
    for (String begun : List.of("BEGIN", "BEGIN; INSERT INTO t VALUES (1)", "BEGIN; SELECT 1/0")) {
      Client client = client();
      client.query(begun);
      served.belfry.management().disconnect(client.processId);
      assertThat(client.untilClosed()).as(begun).containsExactly("E 57P01");
    }
  }

  @Test
  void closingLetsOpenTransactionsFinish() throws Exception {
    served = new Served(directory, "drain_timeout=1min");
    Client idle = client();
    Client busy = client();
    busy.query("BEGIN; CREATE TABLE t (id int)");
    CompletableFuture<Void> closing = CompletableFuture.runAsync(served.gateway::close);
    assertThat(idle.untilClosed()).containsExactly("E 57P01");
    assertThatThrownBy(served::client).isInstanceOf(IOException.class);
    assertThat(busy.send('Q', "COMMIT").untilClosed())
        .containsExactly("C COMMIT", "Z I", "E 57P01");
    closing.get(30, SECONDS);
    assertThat(tables()).isOne();
  }

  @Test
  void closingRollsBackWhatOutlastsTheDrain() throws Exception {
    served = new Served(directory, "drain_timeout=50ms");
    Client busy = client();
    busy.query("BEGIN; CREATE TABLE t (id int)");
    served.gateway.close();
    assertThat(busy.untilClosed()).containsExactly("E 57P01");
    assertThat(tables()).isZero();
    assertThat(served.belfry.management().sessions().rows()).isEmpty();
  }

  private int tables() {
    return served.belfry.database("belfry").read(tx -> tx.tables().size());
  }
}
