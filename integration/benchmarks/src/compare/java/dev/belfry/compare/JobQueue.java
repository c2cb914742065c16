package dev.belfry.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Eight workers each add a job, claim the oldest with SKIP LOCKED, and delete that. */
final class JobQueue implements Program {
  private static final String WITH_OLD_SNAPSHOT = "jobs-old-snapshot";
  private static final int WORKERS = 8;
  private static final int WAITING = 1000;
  private static final int PAST_JOBS = 300_000;
  private static final String ADD =
      "INSERT INTO jobs (payload) SELECT 'job ' || i FROM generate_series(1, %d) i";
  private static final String SCRIPT = """
      INSERT INTO jobs (payload) VALUES ('job');
      UPDATE jobs SET taken = true WHERE id = (
        SELECT id FROM jobs WHERE NOT taken ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING id \\gset
      DELETE FROM jobs WHERE id = :id;
      """;

  @Override
  public List<String> workloads() {
    return List.of("jobs", WITH_OLD_SNAPSHOT);
  }

  @Override
  public void prepare(Client client) throws IOException {
    Files.writeString(script(client), SCRIPT);
  }

  @Override
  public double turn(String workload, Client client, int seconds)
      throws IOException, InterruptedException, SQLException {
    client.execute("""
        DROP TABLE IF EXISTS jobs;
        CREATE TABLE jobs (id bigserial PRIMARY KEY, taken boolean NOT NULL DEFAULT false, payload text)""");
    try (Connection old = client.connect();
        Statement reader = old.createStatement()) {
      if (workload.equals(WITH_OLD_SNAPSHOT)) {
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM jobs");
        doPastJobs(client);
      }
      client.execute(ADD.formatted(WAITING) + "; ANALYZE jobs");
      double rate = client.pgbenchRate(
          WORKERS, seconds, "-M", "prepared", "-f", script(client).toString());
      client.check("SELECT count(*) = " + WAITING + " AND NOT bool_or(taken) FROM jobs");
      return rate;
    }
  }

  /** In batches, which leave the same versions behind as single jobs would after an hour. */
  private static void doPastJobs(Client client) throws SQLException {
    try (Connection connection = client.connect();
        Statement sql = connection.createStatement()) {
      for (int done = 0; done < PAST_JOBS; done += WAITING) {
        sql.execute(ADD.formatted(WAITING));
        sql.execute("UPDATE jobs SET taken = true WHERE id > " + done);
        sql.execute("DELETE FROM jobs WHERE id > " + done);
      }
    }
  }

  private static Path script(Client client) {
    return client.workshop().directory.resolve("jobs.sql");
  }
}
