package dev.belfry.compare;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Somebody's program for PostgreSQL, with one workload or more on the same tables. */
interface Program {
  List<String> workloads();

  /** Makes its tables. */
  void prepare(Client client) throws IOException, InterruptedException, SQLException;

  /** Runs a workload and checks its outcome. Returns its transactions a second. */
  double turn(String workload, Client client, int seconds)
      throws IOException, InterruptedException, SQLException;
}
