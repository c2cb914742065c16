package dev.belfry.sql.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Settings;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a statement holds is within the engine's budget, and is given back however it ends. */
class MemoryTest extends SqlTestBase {
  private static final long BUDGET_BYTES = 16 << 20;

  @Override
  Settings settings() {
    return Settings.defaults().with("belfry.memory", "16MB").with("belfry.cache_size", "1MB");
  }

  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (id int PRIMARY KEY, v text)");
  }

  @AfterEach
  void allIsGivenBack() {
    sql.sync().join();
    assertThat(belfry.memory().reservedBytes()).isLessThan(BUDGET_BYTES / 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT g FROM generate_series(1, 200000) g ORDER BY -g",
        "SELECT g, count(*) FROM generate_series(1, 200000) g GROUP BY g ORDER BY 2 LIMIT 1",
        "SELECT DISTINCT g FROM generate_series(1, 200000) g OFFSET 199999",
        "SELECT count(DISTINCT g) FROM generate_series(1, 200000) g",
        "INSERT INTO t SELECT generate_series(1, 100) RETURNING repeat('x', 200000)",
        "SELECT sum(g) OVER (ORDER BY -g) FROM generate_series(1, 200000) g OFFSET 199999",
        "SELECT count(*) FROM generate_series(1, 200000) a JOIN generate_series(1, 200000) b ON a = b"
      })
  void workBeyondTheBudgetSpills(String statement) {
    long[] rows = {0};
    sql.run(statement, result -> {
      while (result.next()) {
        rows[0]++;
      }
    });
    assertThat(rows[0]).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT repeat('x', 20000000)",
        "SELECT repeat('x', 3000000) || repeat('y', 3000000)",
        "SELECT ARRAY[repeat('x', 3000000), repeat('y', 3000000)], repeat('z', 3000000)"
      })
  void valueBeyondTheBudgetIsRefused(String statement) {
    assertFails("53200", statement);
  }

  @Test
  void savepointsCountWithTheSettingsThatTheyKeep() {
    run("BEGIN");
    assertThatThrownBy(() -> {
          for (int i = 0; i < 10_000; i++) {
            run("SET search_path = '" + "x".repeat(4000) + i + "'; SAVEPOINT s");
          }
        })
        .hasMessageContaining("out of memory");
    run("ROLLBACK");
    assertFails("54000", "SET application_name = '" + "x".repeat(5000) + "'");
  }

  @Test
  void computedNumericsCountWithTheSizeOfTheirValues() {
    assertFails("53200", "SELECT ARRAY[1" + ", round(1, 9000)".repeat(4000) + "] IS NULL");
    assertFails("53200", "SELECT ARRAY[1" + ", '1e9000'::text::numeric".repeat(4000) + "] IS NULL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id = 1", "id = 1 LIMIT 5", "id = 1 FOR UPDATE", "id > 0 FOR UPDATE"})
  void suspendedResultKeepsNoRowThatItHasGiven(String condition) {
    run("INSERT INTO t VALUES (1, repeat('x', 100000))");
    run("BEGIN");
    try (Result result = sql.execute(prepare("SELECT v, id FROM t WHERE " + condition))) {
      assertThat(result.next()).isTrue();
      WeakReference<Object> value = new WeakReference<>(result.get(0));
      result.suspend();
      awaitCollected(value);
      assertThat(result.next()).isFalse();
    }
  }

  @Test
  void valuesOfEarlierRowsDoNotCount() {
    assertThat(run("SELECT sum(length(repeat('x', 1000000 + g))) FROM generate_series(1, 50) g"))
        .containsExactly("50001275");
  }

  @Test
  void largeTextIsRefusedWhileItIsParsed() {
    assertThat(assertFails("53200", "SELECT 1 IN (1" + ",1".repeat(500_000) + ")"))
        .hasMessageContaining("parsing");
  }

  @Test
  void literalsCountWithTheSizeOfTheirValues() {
    assertFails("53200", "SELECT '{1" + ",1".repeat(500_000) + "}'::int[] IS NULL");
    assertFails("53200", "SELECT 1 IN (1" + ",1e9000".repeat(5000) + ")");
    assertFails("54000", "SELECT '{1" + ",1e9000".repeat(5000) + "}'::numeric[] IS NULL");
  }

  @Test
  void openResultsShareTheBudgetAndThenSpill() {
    run("BEGIN");
    Query sorted = prepare("SELECT g FROM generate_series(1, 50000) g ORDER BY -g");
    List<Result> open = Stream.generate(() -> sql.execute(sorted)).limit(8).toList();
    assertThat(belfry.memory().reservedBytes()).isBetween(BUDGET_BYTES / 4, BUDGET_BYTES);
    assertThat(open).allSatisfy(result -> assertThat(result.toList()).hasSize(50_000));
    run("COMMIT");
  }

  @Test
  void endlessLineOfCopyIsRefused() {
    Result copy = sql.execute(prepare("COPY t FROM STDIN"));
    byte[] piece = "x".repeat(1 << 20).getBytes(UTF_8);
    assertThatThrownBy(() -> {
          for (int i = 0; i < 16; i++) {
            copy.write(piece, 0, piece.length);
          }
        })
        .hasMessageContaining("out of memory: a row of COPY");
  }
}
