package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares types, rows and SQLSTATEs with a real {@link Postgres} on random statements. Each seed
 * makes its own tables. {@code -Dbelfry.differential.queries} sets the number of statements,
 * {@code .seed} the first seed, and {@code .differences} how many end the run.
 */
@EnabledIfSystemProperty(named = Postgres.PORT, matches = "\\d+")
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class DifferentialTest {
  private static final int QUERIES = Integer.getInteger("belfry.differential.queries", 5000);
  private static final int FIRST_SEED = Integer.getInteger("belfry.differential.seed", 0);
  private static final int MAX_DIFFERENCES =
      Integer.getInteger("belfry.differential.differences", 20);
  private static final int QUERIES_PER_SEED = 250;
  private static final List<String> JOIN_METHODS =
      List.of("hashjoin", "mergejoin", "nestloop", "indexjoin");

  @TempDir
  Path folder;

  private final List<Belfry> engines = new ArrayList<>();
  private final Map<String, SqlSession> variants = new LinkedHashMap<>();
  private final List<String> differences = new ArrayList<>();
  private Postgres postgres;
  private int seed;
  private int withRows;
  private int failures;

  private enum Verdict {
    SAME_ROWS,
    NO_ROWS,
    FAILED_ALIKE,
    DIFFERENT
  }

  @BeforeEach
  void connect() throws SQLException {
    postgres = new Postgres();
    postgres.answer("SET synchronous_commit = off; SET jit = off");
    addVariant("default", "partition", "SELECT 1");
  }

  @AfterEach
  void disconnect() throws SQLException {
    engines.forEach(Belfry::close);
    postgres.close();
  }

  @Test
  void literalsAreReadAsInPostgresOrRefused() {
    RandomLiterals literals = new RandomLiterals(1);
    compare("SET TimeZone = 'America/New_York'");
    int alike = 0;
    for (int i = 0; i < 4 * QUERIES && differences.size() < MAX_DIFFERENCES; i++) {
      String query = literals.query();
      if (!isFailure(SqlTestBase.answer(variants.get("default"), query))) {
        alike += compare(query) == Verdict.SAME_ROWS ? 1 : 0;
      }
    }
    assertThat(String.join("\n", differences)).isEmpty();
    assertThat(alike).isGreaterThan(QUERIES);
  }

  @Test
  void answersFromOneTableAreThoseOfPostgres() {
    addParallelVariants();
    forEachSeed(() -> {
      RandomSql generator = new RandomSql(seed);
      compareAll(generator.setUp(), generator::statement);
    });
  }

  @Test
  void answersAcrossTablesAreThoseOfPostgresWhateverThePlan() {
    addParallelVariants();
    addVariant("spilling", "partition", "SET work_mem = '64kB'");
    for (String method : JOIN_METHODS) {
      Stream<String> others = JOIN_METHODS.stream().filter(other -> !other.equals(method));
      String off = String.join(";", others.map("SET enable_%s = off"::formatted).toList());
      addVariant(method, "partition", off);
    }
    forEachSeed(() -> {
      Dice dice = new Dice(seed);
      RandomSchema schema = new RandomSchema(dice);
      RandomQueries queries = new RandomQueries(dice, schema);
      RandomWrites writes = new RandomWrites(dice, schema, queries);
      compareAll(schema.setUp(), () -> dice.chance(8) ? writes.statement() : queries.statement());
    });
  }

  private void addParallelVariants() {
    addVariant("partition", "partition", "SET belfry.scan_workers = 3");
    addVariant("handoff", "handoff", "SET belfry.scan_workers = 3");
  }

  /** Each has an engine of its own, so that each makes every write. */
  private void addVariant(String name, String scanPlugin, String settings) {
    Belfry belfry =
        Belfry.open(folder.resolve(name), Settings.defaults().with("belfry.scan", scanPlugin));
    engines.add(belfry);
    SqlSession session = SqlSession.open(belfry, "belfry");
    SqlTestBase.run(session, "SET synchronous_commit = off; SET statement_timeout = '20s'");
    SqlTestBase.run(session, settings);
    variants.put(name, session);
  }

  private void forEachSeed(Runnable comparison) {
    int end = FIRST_SEED + QUERIES / QUERIES_PER_SEED;
    for (seed = FIRST_SEED; seed < end && differences.size() < MAX_DIFFERENCES; seed++) {
      comparison.run();
    }
    System.out.printf("%d queries: %d gave rows, %d failed alike%n", QUERIES, withRows, failures);
    assertThat(String.join("\n", differences)).isEmpty();
    assertThat(withRows).isGreaterThan(QUERIES / 2);
  }

  /** Every third seed runs inside one transaction. Once a write has differed, all else would. */
  private void compareAll(List<String> setUp, Supplier<Generated> statements) {
    setUp.forEach(this::compare);
    boolean inTransaction = seed % 3 == 0;
    compare(inTransaction ? "BEGIN; SAVEPOINT s" : "SELECT 1");
    for (int i = 0; i < QUERIES_PER_SEED; i++) {
      Generated statement = statements.get();
      Verdict verdict = compare(statement);
      withRows += verdict == Verdict.SAME_ROWS ? 1 : 0;
      if (inTransaction && (verdict == Verdict.FAILED_ALIKE || verdict == Verdict.DIFFERENT)) {
        compare("ROLLBACK TO s");
      }
      if (!statement.written().stream().allMatch(table -> holdsTheSame(table, statement))) {
        break;
      }
    }
    compare("COMMIT");
  }

  private boolean holdsTheSame(String table, Generated write) {
    return compare("SELECT * FROM " + table + " -- after " + write.text()) != Verdict.DIFFERENT;
  }

  private Verdict compare(String text) {
    return compare(new Generated(text, false));
  }

  private Verdict compare(Generated statement) {
    List<String> expected = inOrder(statement, postgres.answer(statement.text()));
    if (expected.get(0).equals("ERROR 0A000")) { // one of the full joins that it has no plan for
      return Verdict.FAILED_ALIKE;
    }
    Map<List<String>, List<String>> wrong = new LinkedHashMap<>();
    variants.forEach((name, session) -> {
      List<String> actual = inOrder(statement, SqlTestBase.answer(session, statement.text()));
      if (!actual.equals(expected)) {
        wrong.computeIfAbsent(actual, same -> new ArrayList<>()).add(name);
      }
    });
    if (!wrong.isEmpty()) {
      differences.add(describe(statement, expected, wrong));
      return Verdict.DIFFERENT;
    }
    if (isFailure(expected)) {
      failures++;
      return Verdict.FAILED_ALIKE;
    }
    return expected.size() > 1 ? Verdict.SAME_ROWS : Verdict.NO_ROWS;
  }

  private String describe(
      Generated statement, List<String> expected, Map<List<String>, List<String>> wrong) {
    StringBuilder text = new StringBuilder("seed %d: %.3000s".formatted(seed, statement.text()));
    wrong.forEach((actual, names) -> {
      int line = 0;
      while (line < Math.min(expected.size(), actual.size())
          && expected.get(line).equals(actual.get(line))) {
        line++;
      }
      text.append("%n  %s, from line %d%n    PostgreSQL (%d): %.200s%n    Belfry (%d): %.200s"
          .formatted(
              names,
              line,
              expected.size(),
              expected.subList(line, expected.size()),
              actual.size(),
              actual.subList(line, actual.size())));
    });
    return text.toString();
  }

  private static List<String> inOrder(Generated statement, List<String> answer) {
    if (!statement.ordered()) {
      answer.subList(1, answer.size()).sort(null);
    }
    return answer;
  }

  private static boolean isFailure(List<String> answer) {
    return answer.get(0).startsWith("ERROR");
  }
}
