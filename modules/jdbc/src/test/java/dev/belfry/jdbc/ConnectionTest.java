package dev.belfry.jdbc;

import static dev.belfry.jdbc.Queries.answer;
import static dev.belfry.jdbc.Queries.assertFails;
import static dev.belfry.jdbc.Queries.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/** PostgreSQL's driver over the socket in memory. */
class ConnectionTest {
  private static final String URL =
      "jdbc:belfry:mem:connections?keep=false&belfry.memory=32MB&belfry.memory_directory_size=48MB";

  private Connection connection;
  private Connection other;

  @BeforeEach
  void connect() throws SQLException {
    connection = getConnection(URL);
    other = getConnection(URL);
    run(connection, "CREATE TABLE t (n int PRIMARY KEY, note text)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
    other.close();
  }

  @Test
  void frameworksFindPostgres() throws SQLException {
    assertThat(connection.getMetaData().getDatabaseProductName()).isEqualTo("PostgreSQL");
    assertThat(connection.getMetaData().getURL()).startsWith("jdbc:postgresql:");
    assertThat(connection.getMetaData().getPrimaryKeys(null, "public", "t").next())
        .isTrue();
    assertThat(connection.isValid(5)).isTrue();
  }

  @Test
  void anyInstalledExtensionCanBeCreated() throws SQLException {
    run(connection, "CREATE EXTENSION json; CREATE EXTENSION pgcrypto VERSION '1.4'");
    assertThat(answer(connection, """
        SELECT string_agg(name, ' ' ORDER BY name) FROM pg_available_extensions
        WHERE installed_version = default_version""")).isEqualTo("json pgcrypto plpgsql");
    assertFails("22023", () -> run(connection, "CREATE EXTENSION \"uuid-ossp\" VERSION '9'"));
    assertFails("0A000", () -> run(connection, "CREATE EXTENSION postgis"));
  }

  @Test
  void notificationsArePolledAndAwaited() throws Exception {
    PGConnection listener = connection.unwrap(PGConnection.class);
    run(connection, "LISTEN news");
    assertThat(listener.getNotifications(20)).isEmpty();
    run(other, "NOTIFY news, 'first'");
    assertThat(listener.getNotifications()[0].getParameter()).isEqualTo("first");

    Future<String> heard = whileWaiting(() -> listener.getNotifications(0)[0].getParameter());
    run(other, "NOTIFY news, 'second'");
    assertThat(heard.get()).isEqualTo("second");

    Future<?> closed = whileWaiting(() -> assertFails("08006", () -> listener.getNotifications(0)));
    connection.close();
    closed.get();
  }

  @Test
  void statementIsStoppedByCancelTimeOutsAbortAndItsSessionsEnd() throws Exception {
    Statement statement = connection.createStatement();
    Future<?> cancelled =
        whileWaiting(() -> assertFails("57014", () -> statement.execute("SELECT pg_sleep(60)")));
    statement.cancel();
    cancelled.get();

    connection.setNetworkTimeout(Runnable::run, 50);
    assertFails("08006", () -> run(connection, "SELECT pg_sleep(60)"));
    assertThat(connection.isClosed()).isTrue();

    Connection aborted = getConnection(URL);
    aborted.setAutoCommit(false);
    run(aborted, "INSERT INTO t VALUES (1)");
    Future<?> ended =
        whileWaiting(() -> assertFails("08006", () -> run(aborted, "SELECT pg_sleep(60)")));
    aborted.abort(Runnable::run);
    ended.get();
    run(other, "INSERT INTO t VALUES (1)");

    try (Connection victim = getConnection(URL)) {
      run(other, "SELECT pg_terminate_backend(" + answer(victim, "SELECT pg_backend_pid()") + ")");
      assertFails("57P01", () -> run(victim, "SELECT 1"));
    }
  }

  @Test
  void closeEndsAStatementThatHasAFullQueueBehindIt() throws Exception {
    other.setAutoCommit(false);
    run(other, "INSERT INTO t VALUES (0)");
    PreparedStatement batch = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    for (int n = 0; n < 40; n++) {
      batch.setInt(1, n);
      batch.setString(2, "x".repeat(100_000));
      batch.addBatch();
    }
    Future<?> ended = whileWaiting(() -> assertFails("08006", batch::executeBatch));
    connection.close();
    ended.get();
  }

  @Test
  void interruptStopsOnlyTheStatementUnderWay() throws Exception {
    other.setAutoCommit(false);
    run(other, "INSERT INTO t VALUES (1)");
    FutureTask<String> task = new FutureTask<>(() -> {
      assertFails("57014", () -> run(connection, "INSERT INTO t VALUES (1)"));
      run(connection, "INSERT INTO t VALUES (2)");
      return answer(connection, "SELECT count(*) FROM t") + " " + Thread.interrupted();
    });
    startUntilWaiting(task).interrupt();
    assertThat(task.get()).isEqualTo("1 true");
  }

  @Test
  void copyLargerThanTheBudgetPassesBothWays() throws SQLException {
    CopyManager copies = connection.unwrap(PGConnection.class).getCopyAPI();
    byte[] line = ("x".repeat(9999) + "\n").getBytes(UTF_8);
    run(connection, """
        CREATE TABLE sink (note text);
        CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER skip BEFORE INSERT ON sink FOR EACH ROW EXECUTE FUNCTION skip()""");
    CopyIn in = copies.copyIn("COPY sink FROM STDIN");
    for (int i = 0; i < 5000; i++) {
      in.writeToCopy(line, 0, line.length);
    }
    assertThat(in.endCopy()).isZero();
    var out =
        copies.copyOut("COPY (SELECT repeat('x', 9999) FROM generate_series(1, 5000)) TO STDOUT");
    long bytes = 0;
    for (byte[] data = out.readFromCopy(); data != null; data = out.readFromCopy()) {
      bytes += data.length;
    }
    assertThat(bytes).isEqualTo(50_000_000);

    assertFails("22P02", () -> copies.copyIn("COPY t FROM STDIN", new StringReader("one\ta\n")));
    assertThat(answer(connection, "SELECT count(*) FROM t")).isEqualTo("0");
  }

  @Test
  void spillsStayInMemoryAndWithinItsLimit() throws SQLException {
    String sort =
        "SELECT count(*) FROM (SELECT repeat('x', 1000) || n FROM generate_series(1, %d) n"
            + " ORDER BY 1 OFFSET 1) sorted";
    run(connection, "SET work_mem = '1MB'");
    assertThat(
            assertFails("53100", () -> run(connection, sort.formatted(200_000))).getMessage())
        .contains("belfry.memory_directory_size");
    assertThat(answer(connection, sort.formatted(10_000))).isEqualTo("9999");
  }

  private static <T> Future<T> whileWaiting(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    startUntilWaiting(task);
    return task;
  }

  private static Thread startUntilWaiting(FutureTask<?> task) {
    Thread thread = new Thread(task);
    thread.start();
    while (Set.of(Thread.State.RUNNABLE, Thread.State.BLOCKED).contains(thread.getState())) {
      Thread.onSpinWait();
    }
    return thread;
  }
}
