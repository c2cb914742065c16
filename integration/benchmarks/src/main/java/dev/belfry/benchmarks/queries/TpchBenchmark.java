package dev.belfry.benchmarks.queries;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs TPC-H's queries on Belfry, and compares each answer and its best time with PostgreSQL's.
 * That is the better of its serial and parallel plans. The folder keeps the generated rows, and
 * PostgreSQL's answers and times: delete its {@code *.postgres} files to measure those again.
 */
public final class TpchBenchmark {
  private static final String USAGE =
      "usage: TpchBenchmark FOLDER SCALE BELFRY_PORT[/DB] POSTGRES_PORT[/DB] RUNS [QUERY...]";

  private final TpchData data;
  private final Server belfry;
  private final Server postgres;
  private final int runs;

  private record Outcome(double millis, List<String> rows) {}

  private TpchBenchmark(TpchData data, Server belfry, Server postgres, int runs) {
    this.data = data;
    this.belfry = belfry;
    this.postgres = postgres;
    this.runs = runs;
  }

  public static void main(String[] args) throws SQLException, IOException {
    if (args.length < 5) {
      throw new IllegalArgumentException(USAGE);
    }
    double scale = Double.parseDouble(args[1]);
    TpchData data = new TpchData(scale, Files.createDirectories(Path.of(args[0], "sf" + scale)));
    IntStream queries = args.length == 5
        ? IntStream.rangeClosed(1, TpchQueries.COUNT)
        : Stream.of(args).skip(5).mapToInt(Integer::parseInt);
    TpchBenchmark benchmark = new TpchBenchmark(
        data, Server.parse(args[2]), Server.parse(args[3]), Integer.parseInt(args[4]));
    System.exit(benchmark.compare(queries.toArray()) ? 0 : 1);
  }

  /** Returns whether all the answers were equal. */
  private boolean compare(int[] queries) throws SQLException, IOException {
    data.loadIfAbsent(belfry);
    System.out.printf("query  Belfry ms  PostgreSQL ms  ratio%n");
    List<Double> ratios = new ArrayList<>();
    for (int number : queries) {
      String query = TpchQueries.text(number, data.scale());
      Outcome expected = reference(number, query);
      try {
        Outcome actual = best(belfry, "SET statement_timeout = '2min'", query);
        double ratio = actual.millis() / expected.millis();
        String difference = differenceOf(expected.rows(), actual.rows());
        System.out.printf(
            "%5d %10.0f %14.0f %6.2f%s%n",
            number, actual.millis(), expected.millis(), ratio, difference);
        if (difference.isEmpty()) {
          ratios.add(ratio);
        }
      } catch (SQLException e) {
        System.out.printf(
            "%5d %10s %14.0f  %s%n", number, e.getSQLState(), expected.millis(), e.getMessage());
      }
    }
    System.out.printf(
        "%d of %d answers are equal; the geometric mean of their ratios is %.2f%n",
        ratios.size(),
        queries.length,
        Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(Double.NaN)));
    return ratios.size() == queries.length;
  }

  private Outcome reference(int number, String query) throws SQLException, IOException {
    Path kept = data.folder().resolve("q" + number + ".postgres");
    if (!Files.exists(kept)) {
      data.loadIfAbsent(postgres);
      Outcome serial = best(postgres, "SET max_parallel_workers_per_gather = 0", query);
      Outcome parallel = best(postgres, "RESET max_parallel_workers_per_gather", query);
      List<String> lines = new ArrayList<>(serial.rows());
      lines.add(0, Double.toString(Math.min(serial.millis(), parallel.millis())));
      Files.write(kept, lines);
    }
    List<String> lines = Files.readAllLines(kept);
    return new Outcome(Double.parseDouble(lines.get(0)), lines.subList(1, lines.size()));
  }

  private Outcome best(Server server, String setUp, String query) throws SQLException {
    try (Connection connection = server.connectForQueries();
        Statement sql = connection.createStatement()) {
      sql.execute(setUp);
      Outcome best = run(sql, query);
      for (int run = 1; run < runs; run++) {
        Outcome next = run(sql, query);
        if (!next.rows().equals(best.rows())) {
          throw new SQLException("port " + server.port() + " gave two different answers");
        }
        best = next.millis() < best.millis() ? next : best;
      }
      return best;
    }
  }

  private static Outcome run(Statement sql, String query) throws SQLException {
    long startNanos = System.nanoTime();
    try (ResultSet result = sql.executeQuery(query)) {
      double millis = (System.nanoTime() - startNanos) / 1e6;
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return new Outcome(millis, rows);
    }
  }

  private static String differenceOf(List<String> expected, List<String> actual) {
    for (int row = 0; row < Math.min(expected.size(), actual.size()); row++) {
      if (!expected.get(row).equals(actual.get(row))) {
        return "  WRONG: row %d is %s, not %s"
            .formatted(row + 1, actual.get(row), expected.get(row));
      }
    }
    return expected.size() == actual.size()
        ? ""
        : "  WRONG: %d rows, not %d".formatted(actual.size(), expected.size());
  }
}
