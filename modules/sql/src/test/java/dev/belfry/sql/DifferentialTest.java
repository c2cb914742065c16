package dev.belfry.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.RandomSql.Generated;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Compares types, rows and SQLSTATEs with a real PostgreSQL (UTF8, locale C) on random statements.
 * {@code -Dbelfry.postgres.port} names its port on 127.0.0.1, where user, password and database are
 * {@code belfry}; {@code -Dbelfry.differential.queries} makes a longer run.
 */
@EnabledIfSystemProperty(named = "belfry.postgres.port", matches = "\\d+")
class DifferentialTest extends SqlTestBase {
  private static final int QUERIES = Integer.getInteger("belfry.differential.queries", 5000);
  private static final int QUERIES_PER_TABLE = 250;

  private final List<String> differences = new ArrayList<>();
  private Statement postgres;
  private int withRows;
  private int failures;

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void answersAreThoseOfPostgres() throws SQLException {
    String url = "jdbc:postgresql://127.0.0.1:%d/belfry?preferQueryMode=simple"
        .formatted(Integer.getInteger("belfry.postgres.port"));
    try (Connection connection = DriverManager.getConnection(url, "belfry", "belfry")) {
      postgres = connection.createStatement();
      postgres.setEscapeProcessing(false);
      for (int seed = 0; seed < QUERIES / QUERIES_PER_TABLE && differences.size() < 20; seed++) {
        compareOn(seed);
      }
    }
    System.out.printf("%d queries: %d gave rows, %d failed alike%n", QUERIES, withRows, failures);
    assertThat(String.join("\n", differences)).isEmpty();
    assertThat(withRows).isGreaterThan(QUERIES / 2);
  }

  /** Every third table is used inside a transaction, and every fourth with forced workers. */
  private void compareOn(int seed) {
    RandomSql generator = new RandomSql(seed);
    run("SET belfry.scan_workers = " + (seed % 4 == 0 ? 3 : 0));
    generator.setUp().forEach(text -> compare(new Generated(text, false), seed));
    boolean inTransaction = seed % 3 == 0;
    compare(new Generated(inTransaction ? "BEGIN; SAVEPOINT s" : "SELECT 1", false), seed);
    for (int i = 0; i < QUERIES_PER_TABLE; i++) {
      if (!compare(generator.statement(), seed) && inTransaction) {
        compare(new Generated("ROLLBACK TO s", false), seed);
      }
    }
    compare(new Generated("COMMIT", false), seed);
  }

  /** Returns whether the statement succeeded. */
  private boolean compare(Generated statement, int seed) {
    List<String> expected = askPostgres(statement.text());
    List<String> actual = askBelfry(statement.text());
    if (!statement.ordered()) {
      expected.subList(1, expected.size()).sort(null);
      actual.subList(1, actual.size()).sort(null);
    }
    if (!expected.equals(actual)) {
      differences.add("seed %d: %.600s%n  PostgreSQL: %.300s%n  Belfry:     %.300s"
          .formatted(seed, statement.text(), expected, actual));
    }
    boolean failed = expected.get(0).startsWith("ERROR");
    failures += failed ? 1 : 0;
    withRows += expected.size() > 1 ? 1 : 0;
    return !failed && !actual.get(0).startsWith("ERROR");
  }

  /** A line of the columns' names and types, or of the failure, and then the rows. */
  private List<String> askPostgres(String text) {
    List<String> lines = new ArrayList<>();
    try {
      if (!postgres.execute(text)) {
        return new ArrayList<>(List.of(""));
      }
      try (ResultSet rows = postgres.getResultSet()) {
        ResultSetMetaData columns = rows.getMetaData();
        StringJoiner head = new StringJoiner("|");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          head.add(columns.getColumnName(i) + " " + columns.getColumnTypeName(i));
        }
        lines.add(head.toString());
        while (rows.next()) {
          StringJoiner line = new StringJoiner("|");
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            line.add(rows.getString(i));
          }
          lines.add(line.toString());
        }
      }
      return lines;
    } catch (SQLException e) {
      return new ArrayList<>(List.of("ERROR " + e.getSQLState()));
    }
  }

  private List<String> askBelfry(String text) {
    List<String> lines = new ArrayList<>();
    try {
      sql.run(text, result -> {
        lines.clear();
        StringJoiner head = new StringJoiner("|");
        result
            .columns()
            .forEach(c -> head.add(c.name() + " " + Ascii.toLowerCase(c.type().name())));
        lines.add(head.toString());
        addRows(result, lines);
      });
      return lines;
    } catch (BelfryException e) {
      return new ArrayList<>(List.of("ERROR " + e.code()));
    }
  }
}
