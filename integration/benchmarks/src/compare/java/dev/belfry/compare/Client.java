package dev.belfry.compare;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Talks to one server, over JDBC or through PostgreSQL's own tools. */
record Client(Workshop workshop, Server server) {
  private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");

  /** Every statement is planned anew, as it is for psql. */
  Connection connectSimply() throws SQLException {
    return connect("?preferQueryMode=simple");
  }

  Connection connect() throws SQLException {
    return connect("");
  }

  void execute(String script) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  /** The one value that a query gives. */
  String ask(String query) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet answer = statement.executeQuery(query)) {
      answer.next();
      return answer.getString(1);
    }
  }

  /** Fails unless a query gives true. */
  void check(String query) throws SQLException {
    if (!"t".equals(ask(query))) {
      throw new SQLException("a wrong answer to " + query);
    }
  }

  /** Runs pgbench, which fails if any of its transactions does. */
  String pgbench(String... arguments) throws IOException, InterruptedException {
    String folder = System.getenv("PG_BIN");
    List<String> command = new ArrayList<>(List.of(
        folder == null ? "pgbench" : folder + "/pgbench",
        "-h",
        "127.0.0.1",
        "-p",
        "" + server.port()));
    command.addAll(List.of(arguments));
    return String.join("\n", workshop.run(command));
  }

  /** The transactions a second of so many clients of pgbench. */
  double pgbenchRate(int clients, int seconds, String... script)
      throws IOException, InterruptedException {
    Stream<String> load =
        Stream.of("-n", "-c", "" + clients, "-j", "" + Math.min(2, clients), "-T", "" + seconds);
    return figure(RATE, pgbench(Stream.concat(load, Stream.of(script)).toArray(String[]::new)));
  }

  static double figure(Pattern pattern, String report) throws IOException {
    Matcher found = pattern.matcher(report);
    if (!found.find()) {
      throw new IOException("no figure in " + report);
    }
    return Double.parseDouble(found.group(1));
  }

  private Connection connect(String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + server.port() + "/belfry" + options,
        "belfry",
        workshop.password);
  }
}
