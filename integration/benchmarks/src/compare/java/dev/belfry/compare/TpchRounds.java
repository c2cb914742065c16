package dev.belfry.compare;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Runs TPC-H's queries on each server in turn, and in DuckDB. The servers' answers must be equal.
 */
record TpchRounds(Options options, Workshop workshop, Results results) {
  static final String MEAN = "tpch";
  static final String DUCKDB = "duckdb";

  /** Belfry's server is still compiling until then. */
  private static final int REHEARSALS = 2;

  static String workload(int query) {
    return MEAN + "-q" + query;
  }

  void run() throws InterruptedException {
    List<String> contenders = options.series().stream()
        .filter(series -> series.workload().startsWith(MEAN))
        .map(Series::contender)
        .toList();
    if (contenders.isEmpty()) {
      return;
    }
    TpchData data = new TpchData(options.tpchScale, workshop.directory);
    Map<String, Connection> connections = new LinkedHashMap<>();
    try (Servers servers = new Servers(workshop, contenders.contains(Series.POSTGRES), results)) {
      for (Server server : servers.all) {
        Client client = new Client(workshop, server);
        data.load(client.connect());
        Connection connection = client.connectSimply();
        connections.put(server.name(), connection);
        if (server.name().equals(Series.POSTGRES)) {
          execute(connection, "SET max_parallel_workers_per_gather = 0");
          connections.put(Series.POSTGRES_PARALLEL, client.connectSimply());
        }
      }
      if (contenders.contains(DUCKDB)) {
        connections.put(DUCKDB, data.loadIntoDuckdb());
      }
      measure(connections);
      for (Connection connection : connections.values()) {
        connection.close();
      }
    } catch (IOException | SQLException e) {
      results.fail(MEAN + ": " + e.getMessage());
    }
  }

  private void measure(Map<String, Connection> connections) throws IOException, SQLException {
    for (int round = -REHEARSALS; round < options.rounds; round++) {
      Map<String, double[]> times = new LinkedHashMap<>();
      for (Map.Entry<String, Connection> turn : connections.entrySet()) {
        String contender = turn.getKey();
        if (round >= -1 || contender.equals(Series.BELFRY)) {
          times.put(contender, timeAll(contender, turn.getValue()));
        }
      }
      if (round >= 0) {
        record(times);
      }
    }
  }

  /** In the mean, PostgreSQL has the better of its two plans for each query. */
  private void record(Map<String, double[]> times) {
    times.forEach((contender, millis) -> {
      double[] other = contender.equals(Series.POSTGRES)
          ? times.getOrDefault(Series.POSTGRES_PARALLEL, millis)
          : millis;
      double logs = 0;
      for (int i = 0; i < millis.length; i++) {
        results.add(new Series(workload(i + 1), contender), millis[i]);
        logs += Math.log(Math.min(millis[i], other[i]));
      }
      results.add(new Series(MEAN, contender), Math.exp(logs / millis.length));
    });
  }

  private double[] timeAll(String contender, Connection connection)
      throws IOException, SQLException {
    double[] millis = new double[TpchQueries.COUNT];
    for (int query = 1; query <= millis.length; query++) {
      String text = TpchQueries.text(query, options.tpchScale);
      long startNanos = System.nanoTime();
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(text)) {
        millis[query - 1] = (System.nanoTime() - startNanos) / 1e6;
        List<String> rows = rowsOf(result);
        // DuckDB averages in floats, so only its number of rows can be compared.
        results.checkAgreement(new Series(workload(query) + " rows", contender), "" + rows.size());
        if (!contender.equals(DUCKDB)) {
          results.checkAgreement(new Series(workload(query), contender), "" + rows.hashCode());
        }
      }
    }
    return millis;
  }

  private static List<String> rowsOf(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
