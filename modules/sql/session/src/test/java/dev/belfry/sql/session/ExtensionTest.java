package dev.belfry.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.type.SqlType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An extension at work, and as it comes and goes. */
class ExtensionTest extends SqlTestBase {
  static final class Impostor implements SqlExtension {
    @Override
    public String name() {
      return "impostor";
    }

    @SqlFunction
    int fresh() {
      return 1;
    }

    @SqlFunction
    int length(String text) {
      return -text.length();
    }
  }

  private final List<SqlExtension> installed = new ArrayList<>();

  @BeforeEach
  void install() {
    add(new Colours(1));
  }

  @AfterEach
  void uninstall() {
    sql.close();
    installed.forEach(InstalledExtensions.POINT::remove);
    // Without a successor, later tests' unknown names would wait for one.
    InstalledExtensions.POINT.add(Colours.class.getName(), new SqlExtension() {});
  }

  @Test
  void itsTypeHasOperatorsCastsArraysAndAnOrder() {
    assertThat(
            answer("SELECT rgb(1, 2, 3) | '#100000', ~ colour '#00ff00', 255::int8::colour::text"))
        .containsExactly("?column? colour|?column? colour|text text", "#110203|#ff00ff|#0000ff");
    assertThat(
            run(
                "SELECT first_of('{#000002}'::colour[]), rgb(0, 0, 2) IN ('#000001', 2::int8), rgb(1, 2, NULL)"))
        .containsExactly("#000002|t|null");
    assertThat(run("SELECT DISTINCT rgb(0, 0, g % 2) FROM generate_series(1, 5) g ORDER BY 1 DESC"))
        .containsExactly("#000001", "#000000");
    assertThat(sql.query("SELECT $1::colour | $2", "#000001", "#000002"))
        .containsExactly(List.of("#000003"));
    assertFails("22P02", "SELECT 'red'::colour");
  }

  @Test
  void itsColumnCanBeReadWhileItIsAbsentButNotWritten() {
    run("CREATE TABLE t (id int, c colour); INSERT INTO t VALUES (1, '#000002'), (2, '#000001')");
    assertThat(run("SELECT id FROM t WHERE c > '#000000' ORDER BY c")).containsExactly("2", "1");
    assertFails("42704", "CREATE INDEX ON t (c)");
    add(new SqlExtension() {
      @Override
      public String name() {
        return Colours.class.getName();
      }
    });
    assertThat(run("UPDATE t SET id = 3 WHERE c::text = '#000001' RETURNING *"))
        .containsExactly("3|#000001");
    assertThat(assertFails("42704", "INSERT INTO t VALUES (4, '#000004')"))
        .hasMessageContaining("type colour is not installed");
    assertFails("42704", "INSERT INTO t SELECT * FROM t");
  }

  @Test
  void itsAggregateTableFunctionAndLanguageRun() {
    assertThat(run("SELECT blend(g::int8, g <> 4) FROM generate_series(1, 4) g"))
        .containsExactly("#000003");
    assertThat(answer("SELECT * FROM channels_of('#0a0b0c') c (channel) WHERE level > 10"))
        .containsExactly("channel text|level int4", "blue|12");
    assertThat(run("DO LANGUAGE paint 'wet'; SHOW application_name")).containsExactly("wet");
    assertFails("42704", "DO 'x' LANGUAGE nosuch");
  }

  @Test
  void whatARoutineThrowsFailsOnlyItsStatement() {
    assertThat(assertFails("38000", "SELECT first_of('{}'::int[])"))
        .hasMessageContaining("Colours.firstOf", "IndexOutOfBounds");
    assertThat(run("SELECT colours_version()")).containsExactly("1");
  }

  @Test
  void clashingExtensionIsRefusedWholeAndByName() {
    add(new Impostor());
    assertThat(run("SHOW EXTENSIONS"))
        .contains("text|serving|")
        .anyMatch(row -> row.startsWith("impostor|refused|")
            && row.endsWith("function length(text) exists already"));
    assertThat(run("SELECT length('abc')")).containsExactly("3");
    assertFails("42883", "SELECT fresh()");
    InstalledExtensions.POINT.add("impostor", new SqlExtension() {});
  }

  @Test
  void statementKeepsItsVersionAndTheNextGetsTheNewOne() throws Exception {
    Query query = prepare("SELECT colours_version() FROM generate_series(1, 2)");
    Result running = sql.execute(query);
    assertThat(running.next()).isTrue();
    SqlExtension old = installed.remove(0);
    add(new Colours(2));
    CompletableFuture<Void> departure =
        CompletableFuture.runAsync(() -> InstalledExtensions.POINT.remove(old));
    assertThat(run(SqlSession.open(belfry, "belfry"), "SELECT colours_version()"))
        .containsExactly("2");
    assertThat(departure).isNotDone();
    assertThat(running.toList()).containsExactly(List.of(1));
    departure.get();
    assertThat(sql.execute(query).toList()).containsExactly(List.of(2), List.of(2));
  }

  @Test
  void preparedStatementLetsGoOfAnOldVersionAndItsType() {
    Query query = prepare("SELECT ~ $1::colour, colours_version()");
    Object parameter = query.parameters().get(0).parse("#000000", sql.textContext());
    WeakReference<Object> old = new WeakReference<>(installed.get(0));
    add(new Colours(2));
    InstalledExtensions.POINT.remove(installed.remove(0));
    awaitCollected(old);
    assertThat(sql.execute(query, parameter).toList()).containsExactly(List.of("#ffffff", 2));
  }

  @Test
  void routineWithoutTraitsStaysOffTheEventLoop() {
    assertThat(sql.tryExecute(prepare("SELECT colours_version()"))).isNull();
    assertThat(sql.tryExecute(prepare("SELECT abs(-1)"))).isNotNull();
  }

  @Test
  void eventLoopNeverWaitsForASuccessor() {
    Query prepared = prepare("SELECT abs(-1)");
    InstalledExtensions.POINT.remove(installed.remove(0));
    SqlStatement call = sql.parse("SELECT colours_version()").get(0);
    assertThat(sql.tryPrepare(call, List.of())).isNull();
    assertThat(sql.tryExecute(prepared)).isNull();
    add(new Colours(2));
    assertThat(sql.execute(sql.prepare(call, List.of())).toList()).containsExactly(List.of(2));
  }

  @Test
  void cursorThatOutstaysItsExtensionLetsGoOfItAndFails() {
    run("BEGIN");
    Result cursor =
        sql.execute(prepare("SELECT rgb(0, 0, g), colours_version() FROM generate_series(1, 9) g"));
    Result unrelated = sql.execute(prepare("SELECT generate_series(1, 2)"));
    for (Result open : List.of(cursor, unrelated)) {
      assertThat(open.next()).isTrue();
      open.suspend();
    }
    WeakReference<Object> old = new WeakReference<>(installed.get(0));
    Thread.currentThread().interrupt(); // ends the wait for leases, as its time limit does
    InstalledExtensions.POINT.remove(installed.remove(0));
    assertThat(Thread.interrupted()).isTrue();
    awaitCollected(old);
    assertThat(unrelated.toList()).containsExactly(List.of(2));
    assertThatThrownBy(cursor::next).hasMessageContaining("left while it was open");
  }

  @Test
  void extensionThatThrowsAnErrorIsRefused() {
    add(new SqlExtension() {
      @Override
      public String name() {
        return Colours.class.getName();
      }

      @Override
      public List<SqlType> types() {
        throw new AssertionError("unfinished");
      }
    });
    assertThat(run("SELECT colours_version()")).containsExactly("1");
  }

  private void add(SqlExtension extension) {
    installed.add(extension);
    InstalledExtensions.add(extension);
  }
}
