package dev.belfry.jdbc;

import static dev.belfry.jdbc.Queries.answer;
import static dev.belfry.jdbc.Queries.assertFails;
import static dev.belfry.jdbc.Queries.run;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.PooledConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What URLs mean, and how long their engines and data last. */
class UrlTest {
  @TempDir
  Path folder;

  @Test
  void allSpellingsOfADirectoryShareAnEngineThatClosesWithItsLastConnection() throws Exception {
    Path data = folder.resolve("new/data");
    Path link = Files.createSymbolicLink(folder.resolve("link"), folder);
    try (Connection first = getConnection("jdbc:belfry:" + data);
        Connection second = getConnection("jdbc:belfry:" + link + "/new/../new/data/")) {
      run(first, "CREATE TABLE t AS SELECT 7 n");
      first.unwrap(Belfry.class).close(); // which is not the connection's to close
      first.close();
      assertThat(answer(second, "SELECT n FROM t")).isEqualTo("7");
    }
    try (Belfry belfry = Belfry.open(data);
        Connection own = BelfryDataSource.of(belfry).getConnection()) {
      assertThat(answer(own, "SELECT n FROM t")).isEqualTo("7");
      assertThat(assertFails(SqlState.IN_USE, () -> getConnection("jdbc:belfry:" + data))
              .getMessage())
          .contains("this process", "BelfryDataSource.of");
    }
  }

  @Test
  void namedMemoryLastsUntilItIsForgotten() throws SQLException {
    String url = "jdbc:belfry:mem:lasting";
    try (Connection connection = getConnection(url)) {
      run(connection, "CREATE TABLE t AS SELECT 7 n");
    }
    try (Connection connection = getConnection(url)) {
      BelfryDriver.forget(url);
      assertThat(answer(connection, "SELECT n FROM t")).isEqualTo("7");
    }
    for (String passing : List.of(url + "?keep=false", url + "?keep=false", "jdbc:belfry:mem:")) {
      try (Connection connection = getConnection(passing);
          Connection stranger = getConnection("jdbc:belfry:mem:")) {
        run(connection, "CREATE TABLE t ()");
        run(stranger, "CREATE TABLE t ()");
      }
    }
  }

  @Test
  void javaApiAndDataSourceHoldTheEngine() throws SQLException {
    String url = "jdbc:belfry:mem:held?keep=false";
    BelfryDataSource source = BelfryDataSource.of(url);
    try (source) {
      PooledConnection pooled = source.getPooledConnection();
      run(pooled.getConnection(), "CREATE TABLE t AS SELECT 7 n");
      pooled.close();
      try (Belfry belfry = BelfryDriver.open(url)) {
        source.close();
        Object n = belfry
            .database("belfry")
            .read(tx -> tx.scan(Scan.of(tx.table("t"))).toList().get(0).get(0));
        assertThat(n).isEqualTo(7);
      }
    }
    assertFails(SqlState.CLOSED, source::getConnection);
  }

  @Test
  void threadsOpenAndCloseOneEngineAtOnce() throws Exception {
    String url = "jdbc:belfry:mem:crowded";
    try (Connection connection = getConnection(url)) {
      run(connection, "CREATE TABLE t (n int)");
    }
    Callable<Void> visits = () -> {
      for (int i = 0; i < 25; i++) {
        try (Connection connection = getConnection(url)) {
          run(connection, "INSERT INTO t VALUES (1)");
        }
      }
      return null;
    };
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Void> done : threads.invokeAll(List.of(visits, visits, visits))) {
      done.get();
    }
    threads.shutdown();
    try (Connection connection = getConnection(url + "?keep=false")) {
      assertThat(answer(connection, "SELECT count(*) FROM t")).isEqualTo("75");
    }
  }

  @Test
  void interruptedThreadOpensAndClosesAnEngine() throws SQLException {
    String url = "jdbc:belfry:" + folder;
    Thread.currentThread().interrupt();
    try (Connection connection = getConnection(url)) {
      run(connection, "CREATE TABLE t AS SELECT 7");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    try (Connection connection = getConnection(url)) {
      assertThat(answer(connection, "TABLE t")).isEqualTo("7");
    }
  }

  @Test
  void memoryThatIsFullClosesAndOpensLarger() throws SQLException {
    String url = "jdbc:belfry:mem:full?belfry.memory_directory_size=";
    int[] rows = {0};
    try (Connection connection = getConnection(url + "1MB")) {
      run(connection, "CREATE TABLE t (note text)");
      assertFails("53100", () -> {
        for (; ; rows[0]++) {
          run(connection, "INSERT INTO t VALUES (repeat('x', 20000))");
        }
      });
    }
    try (Connection connection = getConnection(url + "8MB&keep=false")) {
      assertThat(answer(connection, "SELECT count(*) FROM t")).isEqualTo("" + rows[0]);
      run(connection, "DROP TABLE t");
    }
  }

  @Test
  void userIsARoleOrElseTheFirst() throws SQLException {
    String url = "jdbc:belfry:mem:roles?keep=false&ApplicationName=my%20app&sslmode=require";
    try (Connection admin = getConnection(url, "sa", "")) {
      assertThat(admin.getWarnings().getMessage()).contains("no role \"sa\"");
      assertThat(answer(admin, "SHOW application_name")).isEqualTo("my app");
      run(admin, "CREATE TABLE t (); CREATE USER ann; CREATE ROLE staff");
      try (Connection ann = getConnection(url, "ann", null)) {
        assertFails("42501", () -> run(ann, "TABLE t"));
      }
      assertFails("28000", () -> getConnection(url, "staff", null));
    }
  }

  @Test
  void settingsAreGivenAtTheOpening() throws SQLException {
    String url = "jdbc:belfry:mem:set?keep=false";
    try (Connection first = getConnection(url + "&belfry.memory=32MB");
        Connection second = getConnection(url)) {
      assertThat(second.unwrap(Belfry.class).memory().limitBytes()).isEqualTo(32 << 20);
      assertThat(assertFails("22023", () -> getConnection(url + "&belfry.memory=64MB"))
              .getMessage())
          .contains("belfry.memory=64MB");
    }
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      ''                                 | 22023 | names no directory
      mem                                | 22023 | "mem"
      //localhost/db                     | 22023 | jdbc:postgresql://
      file:./data                        | 22023 | "file:"
      mem:a;MODE=PostgreSQL              | 22023 | "MODE"
      mem:?colour=red                    | 22023 | "colour"
      mem:?sockettimeout=1               | 22023 | Did you mean socketTimeout?
      mem:?socketTimeout=soon            | 22023 | socketTimeout
      mem:?readOnly                      | 22023 | "readOnly"
      mem:?readOnly=yes                  | 22023 | "readOnly"
      mem:?preferQueryMode=quick         | 22023 | "preferQueryMode"
      mem:?socketFactory=x               | 22023 | "socketFactory"
      mem:?user=100%                     | 22023 | "user"
      mem:?keep=maybe                    | 22023 | "keep"
      data?keep=false                    | 22023 | "keep"
      mem:?belfry.memory=much            | 22023 | belfry.memory
      mem:?belfry.colour=red             | 22023 | "belfry.colour"
      mem:?database=absent               | 3D000 | "absent"
      mem:?options=-c%20colour=red       | 42704 | colour
      """)
  void wrongUrlIsRefusedByName(String rest, String state, String named) {
    assertThat(assertFails(state, () -> getConnection("jdbc:belfry:" + rest)).getMessage())
        .contains(named);
  }

  @Test
  void otherUrlsAreLeftToOtherDrivers() throws SQLException {
    assertThat(new BelfryDriver().connect("jdbc:h2:mem:", new Properties())).isNull();
  }
}
