package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.sql.session.RandomSql.Generated;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Compares types, rows and SQLSTATEs with a real {@link Postgres} on random statements.
 * {@code -Dbelfry.differential.queries} makes a longer run.
 */
@EnabledIfSystemProperty(named = Postgres.PORT, matches = "\\d+")
class DifferentialTest extends SqlTestBase {
  private static final int QUERIES = Integer.getInteger("belfry.differential.queries", 5000);
  private static final int QUERIES_PER_TABLE = 250;

  private final List<String> differences = new ArrayList<>();
  private Postgres postgres;
  private int withRows;
  private int failures;

  @BeforeEach
  void connect() throws SQLException {
    postgres = new Postgres();
  }

  @AfterEach
  void disconnect() throws SQLException {
    postgres.close();
  }

  @Test
  void literalsAreReadAsInPostgresOrRefused() {
    RandomLiterals literals = new RandomLiterals(1);
    compare(new Generated("SET TimeZone = 'America/New_York'", false), 1);
    int alike = 0;
    for (int i = 0; i < 4 * QUERIES && differences.size() < 20; i++) {
      String query = literals.query();
      if (!answer(query).get(0).startsWith("ERROR")) {
        alike += compare(new Generated(query, true), 1) ? 1 : 0;
      }
    }
    assertThat(String.join("\n", differences)).isEmpty();
    assertThat(alike).isGreaterThan(QUERIES);
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void answersAreThoseOfPostgres() {
    for (int seed = 0; seed < QUERIES / QUERIES_PER_TABLE && differences.size() < 20; seed++) {
      compareOn(seed);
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
    List<String> expected = postgres.answer(statement.text());
    List<String> actual = answer(statement.text());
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
}
