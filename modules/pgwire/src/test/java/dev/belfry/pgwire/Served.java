package dev.belfry.pgwire;

import static dev.belfry.testkit.support.Latches.awaitOrFail;

import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import dev.belfry.api.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** An engine behind a gateway. */
final class Served implements AutoCloseable {
  static final String PASSWORD = "s3cret";

  final Belfry belfry;
  final Gateway gateway;

  /** Each setting is {@code name=value}, without the prefix. */
  Served(Path directory, String... settings) {
    belfry = Belfry.open(directory, settings(settings));
    gateway = Gateway.start(belfry, PASSWORD);
  }

  static Settings settings(String... pairs) {
    Settings settings = Settings.defaults();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      settings = settings.with("belfry." + parts[0], parts[1]);
    }
    return settings;
  }

  Client stranger() throws IOException {
    return new Client(gateway.port());
  }

  Client client() throws IOException {
    return stranger().logIn("belfry");
  }

  Connection jdbc(String user, String password, String options) throws SQLException {
    return DriverManager.getConnection(gateway.jdbcUrl() + "?" + options, user, password);
  }

  Connection jdbc() throws SQLException {
    return jdbc("belfry", PASSWORD, "");
  }

  /** Waits until so many sessions wait for locks. */
  void awaitBlocked(int sessions) {
    awaitOrFail(sessions + " blocked", () -> blockedSessions().size() == sessions);
  }

  /** The ids of the sessions that wait for locks. */
  List<Integer> blockedSessions() {
    Report report = belfry.management().sessions();
    return IntStream.range(0, report.rows().size())
        .filter(row -> "waiting".equals(report.get(row, "state")))
        .mapToObj(row -> (Integer) report.get(row, "session"))
        .toList();
  }

  @Override
  public void close() {
    try (belfry) {
      gateway.close();
    }
  }
}
