package dev.belfry.pgwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Retained channels, as the stock JDBC driver sees them. */
class ReplayTest {
  @Test
  void aReplayHasPositionsAndAPlainListenBarePayloads(@TempDir Path folder) throws SQLException {
    try (Served served = new Served(folder);
        Connection replaying = served.jdbc();
        Connection plain = served.jdbc()) {
      execute(plain, "CREATE CHANNEL orders");
      execute(plain, "SELECT pg_notify('orders', 'n' || i) FROM generate_series(1, 20000) i");
      execute(plain, "LISTEN orders");
      execute(replaying, "LISTEN orders FROM 5");
      execute(plain, "NOTIFY orders, 'n20001'");
      assertThat(receive(replaying, 19_996))
          .isEqualTo(
              IntStream.rangeClosed(6, 20_001).mapToObj(i -> i + " n" + i).toList());
      assertThat(receive(plain, 1)).containsExactly("n20001");

      execute(plain, "DROP CHANNEL orders");
      assertThatThrownBy(() -> receive(replaying, 1)).hasMessageContaining("has been dropped");
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<String> receive(Connection connection, int count) throws SQLException {
    List<String> payloads = new ArrayList<>();
    while (payloads.size() < count) {
      PGNotification[] batch = connection.unwrap(PGConnection.class).getNotifications(30_000);
      assertThat(batch).isNotEmpty();
      Stream.of(batch).map(PGNotification::getParameter).forEach(payloads::add);
    }
    return payloads;
  }
}
