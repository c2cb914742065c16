package dev.belfry.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** PostgreSQL, as {@code integration/tools/postgres} tunes it. */
final class PostgresServer implements Server {
  /** Its generic plans for the scans are serial. These settings make it use one more worker. */
  static final List<String> PARALLEL_PLANS = List.of(
      "SET plan_cache_mode = force_custom_plan",
      "SET max_parallel_workers_per_gather = 1",
      "SET parallel_setup_cost = 0",
      "SET parallel_tuple_cost = 0",
      "SET min_parallel_index_scan_size = 0",
      "SET min_parallel_table_scan_size = 0");

  private static final String SCRIPT =
      Options.ROOT.resolve("integration/tools/postgres").toString();

  private final Workshop workshop;
  private final Path data;
  private final int port = Workshop.freePort();

  PostgresServer(Workshop workshop) throws IOException, InterruptedException {
    this.workshop = workshop;
    data = workshop.directory.resolve("postgres");
    workshop.atClose(this);
    workshop.run(List.of(SCRIPT, "start", data.toString(), "" + port));
  }

  @Override
  public String name() {
    return Series.POSTGRES;
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public long flightsBytes() throws IOException {
    return Long.parseLong(ask("SELECT pg_total_relation_size('flights')"));
  }

  String version() throws IOException {
    return ask("SHOW server_version");
  }

  private String ask(String query) throws IOException {
    try {
      return new Client(workshop, this).ask(query);
    } catch (SQLException e) {
      throw new IOException(query + " failed: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(data.resolve("postmaster.pid"))) {
      workshop
          .start(List.of(SCRIPT, "stop", data.toString()), workshop.directory.resolve("stop.log"))
          .onExit()
          .join();
    }
  }
}
