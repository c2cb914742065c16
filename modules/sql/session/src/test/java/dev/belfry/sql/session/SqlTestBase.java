package dev.belfry.sql.session;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An engine on real files, and one SQL session. */
abstract class SqlTestBase {
  @TempDir
  Path folder;

  Belfry belfry;
  SqlSession sql;

  @BeforeEach
  void open() {
    belfry = Belfry.open(folder, settings());
    sql = SqlSession.open(belfry, "belfry");
  }

  @AfterEach
  void close() {
    belfry.close();
  }

  /** The last statement's rows as text, or its tag if it has no rows. */
  static List<String> run(SqlSession session, String script) {
    List<String> lines = new ArrayList<>();
    session.run(script, result -> {
      lines.clear();
      if (result.isCopyOut()) {
        for (byte[] piece; (piece = result.nextCopyData()) != null; ) {
          lines.add(new String(piece, UTF_8));
        }
      } else if (!result.returnsRows()) {
        lines.add(result.tag());
      }
      addRows(result, lines);
    });
    return lines;
  }

  static void addRows(Result result, List<String> lines) {
    while (result.next()) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 0; i < result.columns().size(); i++) {
        line.add(result.text(i));
      }
      lines.add(line.toString());
    }
  }

  List<String> run(String script) {
    return run(sql, script);
  }

  BelfryException assertFails(String code, String script) {
    return assertFails(code, sql, script);
  }

  static BelfryException assertFails(String code, SqlSession session, String script) {
    BelfryException failure =
        catchThrowableOfType(BelfryException.class, () -> run(session, script));
    assertThat(failure).as("%.200s fails", script).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure;
  }

  Query prepare(String statement) {
    return sql.prepare(sql.parse(statement).get(0), List.of());
  }

  Settings settings() {
    return Settings.defaults();
  }

  List<String> answer(String text) {
    return answer(sql, text);
  }

  /** A line of the columns' names and types, or of the failure, and then the rows. */
  static List<String> answer(SqlSession session, String text) {
    List<String> lines = new ArrayList<>();
    try {
      session.run(text, result -> {
        lines.clear();
        StringJoiner head = new StringJoiner("|");
        result.columns().forEach(c -> head.add(c.name() + " " + c.type().name()));
        lines.add(head.toString());
        addRows(result, lines);
      });
      return lines;
    } catch (BelfryException e) {
      return new ArrayList<>(List.of("ERROR " + e.code()));
    }
  }

  static void awaitCollected(WeakReference<Object> reference) {
    awaitOrFail("it is collected", () -> {
      System.gc();
      return reference.refersTo(null);
    });
  }
}
