package dev.belfry.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Belfry's server and, if it is wanted and can be had, PostgreSQL's. Their data outlasts them. */
final class Servers implements AutoCloseable {
  final BelfryServer belfry;
  final List<Server> all = new ArrayList<>();

  Servers(Workshop workshop, boolean withPostgres, Results results)
      throws IOException, InterruptedException {
    belfry = new BelfryServer(workshop);
    all.add(belfry);
    if (withPostgres) {
      try {
        PostgresServer postgres = new PostgresServer(workshop);
        results.note("PostgreSQL is version " + postgres.version() + ".");
        all.add(postgres);
      } catch (IOException e) {
        results.note("PostgreSQL was left out (" + e.getMessage() + "). Install version 18, such"
            + " as conda-forge's postgresql, and set PG_BIN to the directory of its programs.");
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Server server : all) {
      server.close();
    }
  }
}
