package dev.belfry.compare;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** pgbench's own scripts, at scale 10. */
final class Pgbench implements Program {
  /** TPC-B in the first seconds of a server that has just started. */
  static final String FIRST_SECONDS = "tpcb-first-5s";

  private static final int CLIENTS = 8;

  @Override
  public List<String> workloads() {
    return List.of("tpcb-1", "tpcb-8", "select-simple", FIRST_SECONDS);
  }

  @Override
  public void prepare(Client client) throws IOException, InterruptedException {
    client.pgbench("-i", "-q", "-s", "10");
  }

  @Override
  public double turn(String workload, Client client, int seconds)
      throws IOException, InterruptedException, SQLException {
    double rate = switch (workload) {
      case "tpcb-1" -> client.pgbenchRate(1, seconds, "-M", "prepared");
      case "tpcb-8" -> client.pgbenchRate(CLIENTS, seconds, "-M", "prepared");
      case FIRST_SECONDS -> client.pgbenchRate(CLIENTS, 5, "-M", "prepared");
      default -> client.pgbenchRate(CLIENTS, seconds, "-S");
    };
    client.check("""
        SELECT (SELECT coalesce(sum(delta), 0) FROM pgbench_history) = ALL (
          SELECT sum(abalance) FROM pgbench_accounts
          UNION SELECT sum(tbalance) FROM pgbench_tellers
          UNION SELECT sum(bbalance) FROM pgbench_branches)""");
    return rate;
  }
}
