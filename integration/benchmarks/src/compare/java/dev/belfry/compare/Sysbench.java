package dev.belfry.compare;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** sysbench's OLTP scripts, with 8 threads on one table. */
final class Sysbench implements Program {
  private static final int ROWS = 100_000;
  private static final Pattern RATE = Pattern.compile("transactions: +\\d+ +\\(([\\d.]+)");

  @Override
  public List<String> workloads() {
    return List.of("oltp-read-only", "oltp-read-write");
  }

  @Override
  public void prepare(Client client) throws IOException, InterruptedException, SQLException {
    run(client, "oltp_read_write", "prepare");
    client.execute("VACUUM ANALYZE");
  }

  @Override
  public double turn(String workload, Client client, int seconds)
      throws IOException, InterruptedException, SQLException {
    String report =
        run(client, workload.replace('-', '_'), "--threads=8", "--time=" + seconds, "run");
    client.check("SELECT count(DISTINCT id) = %d AND count(*) = %1$d FROM sbtest1".formatted(ROWS));
    return Client.figure(RATE, report);
  }

  private static String run(Client client, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(
        "sysbench",
        "--db-driver=pgsql",
        "--pgsql-host=127.0.0.1",
        "--pgsql-port=" + client.server().port(),
        "--pgsql-user=belfry",
        "--pgsql-db=belfry",
        "--pgsql-password=" + client.workshop().password,
        "--table-size=" + ROWS));
    command.addAll(List.of(arguments));
    return String.join("\n", client.workshop().run(command));
  }
}
