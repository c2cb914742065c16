package dev.belfry.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Sixteen writers insert rows, and a PL/pgSQL trigger sends each as JSON to ten listeners. */
final class TriggerNotify implements Program {
  private static final int WRITERS = 16;
  private static final int LISTENERS = 10;
  private static final int PATIENCE_MILLIS = 60_000;
  private static final String LAST = "last";

  @Override
  public List<String> workloads() {
    return List.of("trigger-notify");
  }

  @Override
  public void prepare(Client client) throws IOException, SQLException {
    Files.writeString(
        script(client), "INSERT INTO events (kind, amount) VALUES ('sale', :client_id);");
    client.execute("""
        CREATE TABLE events (id bigserial PRIMARY KEY, kind text, amount numeric, at timestamptz DEFAULT now());
        CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
          BEGIN PERFORM pg_notify('events', row_to_json(NEW)::text); RETURN NEW; END $$;
        CREATE TRIGGER tell AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION tell()""");
  }

  /** Its time lasts until every listener has heard of every row. */
  @Override
  public double turn(String workload, Client client, int seconds)
      throws IOException, InterruptedException, SQLException {
    client.execute("TRUNCATE events");
    ExecutorService threads = Executors.newFixedThreadPool(LISTENERS);
    try {
      List<Future<Long>> heard = new ArrayList<>();
      for (int i = 0; i < LISTENERS; i++) {
        heard.add(threads.submit(listener(client.connect())));
      }
      double rate = client.pgbenchRate(
          WRITERS, seconds, "-M", "prepared", "-f", script(client).toString());
      long writtenNanos = System.nanoTime();
      client.execute("NOTIFY events, '" + LAST + "'");
      for (Future<Long> count : heard) {
        count.get();
      }
      double lateSeconds = (System.nanoTime() - writtenNanos) / 1e9;
      long rows = Long.parseLong(client.ask("SELECT count(*) FROM events"));
      for (Future<Long> count : heard) {
        if (count.get() != rows) {
          throw new SQLException("a listener heard of " + count.get() + " of " + rows + " rows");
        }
      }
      return rate * seconds / (seconds + lateSeconds);
    } catch (ExecutionException e) {
      throw new SQLException("a listener failed: " + e.getCause(), e);
    } finally {
      threads.shutdownNow();
    }
  }

  /** It listens when this returns, and gives how many rows it has heard of. */
  private static Callable<Long> listener(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("LISTEN events");
    }
    return () -> {
      try (connection) {
        for (long rows = 0; ; ) {
          PGNotification[] heard =
              connection.unwrap(PGConnection.class).getNotifications(PATIENCE_MILLIS);
          if (heard.length == 0) {
            throw new SQLException("nothing came after " + rows + " rows");
          }
          for (PGNotification one : heard) {
            if (one.getParameter().equals(LAST)) {
              return rows;
            }
            rows += one.getParameter().contains("\"kind\":\"sale\"") ? 1 : 0;
          }
        }
      }
    };
  }

  private static Path script(Client client) {
    return client.workshop().directory.resolve("events.sql");
  }
}
