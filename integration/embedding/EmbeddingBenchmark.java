import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Belfry's JDBC driver beside H2 and PostgreSQL. Each contender has a JVM of its own, with default
 * options. The script {@code benchmark} gives the arguments.
 */
class EmbeddingBenchmark {
  private static final int STARTS = 11;
  private static final int TABLES = 50;
  private static final int ROWS = 100_000;
  private static final int WARM_UP_ROUNDS = 20;
  private static final int ROUNDS = 7;
  private static final int CLONES = 41;
  private static final int EARLIER_CLONES = 500;
  private static final long ROUND_NANOS = 500_000_000;

  record Contender(String name, String classPath, String url) {
    Process start(String... arguments) throws IOException {
      List<String> command = new ArrayList<>(List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-cp",
          System.getProperty("java.class.path") + ":" + classPath));
      command.addAll(List.of(arguments));
      return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }

    double measure(String workload) throws Exception {
      return Double.parseDouble(lineOf(start("EmbeddingBenchmark", workload, url), null));
    }

    /** From before the process starts until its answer arrives. */
    double millisToAnswer(List<String> statements) throws Exception {
      List<String> arguments = new ArrayList<>(List.of("FirstAnswer", url));
      arguments.addAll(statements);
      long[] answeredAt = new long[1];
      long before = System.nanoTime();
      if (!lineOf(start(arguments.toArray(String[]::new)), answeredAt).equals("1")) {
        throw new AssertionError(name + " gave a wrong answer");
      }
      return (answeredAt[0] - before) / 1e6;
    }
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 2) {
      try (Connection connection = DriverManager.getConnection(args[1])) {
        System.out.println(
            switch (args[0]) {
              case "clone" -> millisToClone(connection, args[1], 0);
              case "later-clone" -> millisToClone(connection, args[1], EARLIER_CLONES);
              case "read" -> readsPerSecond(connection);
              default -> insertsPerSecond(connection);
            });
      }
      return;
    }
    Contender memory = new Contender("Belfry mem:", args[0], "jdbc:belfry:mem:b");
    Contender disk = new Contender("Belfry DIR", args[0], "jdbc:belfry:" + args[2]);
    Contender h2 = new Contender("H2 mem:", args[1], "jdbc:h2:mem:b");
    Contender postgres = new Contender("PostgreSQL", args[0], args[3]);
    System.out.printf(
        "%-38s%14s%14s%14s%14s%n", "", memory.name, disk.name, h2.name, postgres.name);
    starts("New JVM to SELECT 1, ms", memory, h2, List.of("SELECT 1"));
    starts(
        "New JVM to a table's first row, ms",
        memory,
        h2,
        List.of(
            "CREATE TABLE t (id int PRIMARY KEY, name varchar(20))",
            "INSERT INTO t VALUES (1, 'one')",
            "SELECT count(*) FROM t WHERE lower(name) = 'one'"));
    row("Clone of 50 tables, ms", "%,.1f", "clone", memory, disk, null, postgres);
    row("The same after 500 clones, ms", "%.1f", "later-clone", memory);
    row("Prepared point reads a second", "%,.0f", "read", memory, disk, h2, postgres);
    row("Committed inserts a second", "%,.0f", "insert", memory, disk, h2, postgres);
  }

  /** The two take turns, so that a busy moment slows both. */
  private static void starts(String title, Contender belfry, Contender h2, List<String> statements)
      throws Exception {
    double[][] millis = new double[2][STARTS];
    for (int i = 0; i < STARTS; i++) {
      millis[0][i] = belfry.millisToAnswer(statements);
      millis[1][i] = h2.millisToAnswer(statements);
    }
    System.out.printf("%-38s%14.0f%28.0f%n", title, median(millis[0]), median(millis[1]));
  }

  private static void row(String title, String format, String workload, Contender... all)
      throws Exception {
    System.out.printf("%-38s", title);
    for (Contender one : all) {
      System.out.printf("%14s", one == null ? "" : format.formatted(one.measure(workload)));
    }
    System.out.println();
  }

  /** Each table has a sequence, a foreign key, a check, three indexes and ten rows. */
  private static double millisToClone(Connection admin, String url, int earlier) throws SQLException {
    Statement statement = admin.createStatement();
    statement.execute("CREATE DATABASE migrated");
    String migrated = url.startsWith("jdbc:belfry:")
        ? url + "?database=migrated"
        : url.replace("/belfry?", "/migrated?");
    try (Connection connection = DriverManager.getConnection(migrated)) {
      for (int i = 0; i < TABLES; i++) {
        connection.createStatement().execute("""
            CREATE TABLE t%1$d (id bigserial PRIMARY KEY, parent bigint REFERENCES t%2$d,
              name text NOT NULL UNIQUE, cents int CHECK (cents >= 0), made timestamptz DEFAULT now());
            CREATE INDEX ON t%1$d (parent);
            INSERT INTO t%1$d (parent, name, cents) SELECT n, 'row ' || n, n FROM generate_series(1, 10) n
            """.formatted(i, Math.max(0, i - 1)));
      }
    }
    double[] millis = new double[earlier + CLONES];
    for (int i = 0; i < millis.length; i++) {
      long before = System.nanoTime();
      statement.execute("CREATE DATABASE copy TEMPLATE migrated");
      millis[i] = (System.nanoTime() - before) / 1e6;
      statement.execute("DROP DATABASE copy");
    }
    return median(Arrays.copyOfRange(millis, earlier, millis.length));
  }

  private static double readsPerSecond(Connection connection) throws SQLException {
    connection.createStatement().execute("CREATE TABLE kv (id int PRIMARY KEY, name varchar(20))");
    connection.setAutoCommit(false);
    PreparedStatement insert = connection.prepareStatement("INSERT INTO kv VALUES (?, ?)");
    for (int id = 0; id < ROWS; id++) {
      insert.setInt(1, id);
      insert.setString(2, "name " + id);
      insert.addBatch();
    }
    insert.executeBatch();
    connection.setAutoCommit(true);
    PreparedStatement select = connection.prepareStatement("SELECT name FROM kv WHERE id = ?");
    SplittableRandom random = new SplittableRandom(1);
    return perSecond(() -> {
      select.setInt(1, random.nextInt(ROWS));
      try (ResultSet rows = select.executeQuery()) {
        if (!rows.next() || !rows.getString(1).startsWith("name ")) {
          throw new AssertionError("a row is missing");
        }
      }
    });
  }

  private static double insertsPerSecond(Connection connection) throws SQLException {
    connection.createStatement().execute("CREATE TABLE log (id int PRIMARY KEY, note varchar(20))");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO log VALUES (?, 'a note')");
    int[] id = {0};
    return perSecond(() -> {
      insert.setInt(1, id[0]++);
      insert.executeUpdate();
    });
  }

  interface Operation {
    void run() throws SQLException;
  }

  
  private static double perSecond(Operation operation) throws SQLException {
    double[] rates = new double[WARM_UP_ROUNDS + ROUNDS];
    for (int round = 0; round < rates.length; round++) {
      long before = System.nanoTime();
      long count = 0;
      while (count % 64 != 0 || System.nanoTime() - before < ROUND_NANOS) {
        operation.run();
        count++;
      }
      rates[round] = count * 1e9 / (System.nanoTime() - before);
    }
    return median(Arrays.copyOfRange(rates, WARM_UP_ROUNDS, rates.length));
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }

  private static String lineOf(Process process, long[] arrivedAt) throws Exception {
    try (BufferedReader output = process.inputReader()) {
      String line = output.readLine();
      if (arrivedAt != null) {
        arrivedAt[0] = System.nanoTime();
      }
      if (process.waitFor() != 0) {
        throw new AssertionError("a contender failed");
      }
      return line;
    }
  }
}
