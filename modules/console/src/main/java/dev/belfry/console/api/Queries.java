package dev.belfry.console.api;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Session;
import dev.belfry.console.access.Login;
import dev.belfry.console.http.Refusal;
import dev.belfry.sql.session.Result;
import dev.belfry.sql.session.ResultColumn;
import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.session.SqlStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the query box's scripts, each in a session of its own. Thread-safe. */
final class Queries implements AutoCloseable {
  static final int MAX_ROWS = 500;
  static final int MAX_VALUE_CHARS = 2000;
  static final int MAX_ANSWER_CHARS = 2 << 20;
  private static final int MAX_RESULTS = 50;
  private static final int MAX_WORKERS = 64;

  /** The tags of statements after which nothing that came before can be rolled back. */
  private static final Pattern FINAL =
      Pattern.compile("COMMIT|CHECKPOINT|VACUUM|ALTER SYSTEM|\\w+ (DATABASE|ROLE)");

  private record Running(Session session, String script) {}

  /** Gathers results until the answer is full. */
  private static final class Answer {
    final List<Map<String, Object>> results = new ArrayList<>();
    int statements;
    int settled;
    long chars;
    String lastTag = "";
    boolean lastHadRows;

    /** What the last EXPLAIN in JSON gave, which is not cut short as other values are. */
    @Nullable
    String plan;

    void add(Result result) {
      if (result.isCopyOut()) {
        throw new Refusal(400, "The console cannot show COPY. Use SELECT, or table:export.");
      }
      List<List<@Nullable String>> rows = new ArrayList<>();
      boolean explains = result.tag().equals("EXPLAIN");
      long count = 0;
      for (; !result.isCopyIn() && result.next(); count++) {
        if (count < MAX_ROWS && chars < MAX_ANSWER_CHARS) {
          rows.add(rowOf(result));
        }
        if (explains && requireNonNull(result.text(0)).startsWith("[")) {
          plan = result.text(0);
        }
      }
      lastTag = result.tag();
      lastHadRows = result.returnsRows();
      statements++;
      if (FINAL.matcher(lastTag).matches()) {
        settled = statements;
      }
      if (statements <= MAX_RESULTS) {
        results.add(Map.of(
            "tag", lastTag,
            "columns", result.columns().stream().map(ResultColumn::name).toList(),
            "types",
                result.columns().stream().map(column -> column.type().name()).toList(),
            "rows", rows,
            "count", count));
      }
    }

    /** The tag alone would not tell it from a CREATE TABLE AS. */
    boolean wasOneQuery() {
      return statements == 1 && lastTag.startsWith("SELECT") && lastHadRows;
    }

    private List<@Nullable String> rowOf(Result result) {
      List<@Nullable String> row = new ArrayList<>();
      for (int i = 0; i < result.columns().size(); i++) {
        String text = result.text(i);
        row.add(text == null ? null : Ascii.truncate(text, MAX_VALUE_CHARS, "…"));
        chars += text == null ? 1 : 1 + Math.min(text.length(), MAX_VALUE_CHARS);
      }
      return row;
    }
  }

  private final Map<Login, Running> running = new ConcurrentHashMap<>();

  Object run(Call call) {
    String script = call.text("sql");
    long workers = call.optional("workers").isEmpty() ? 0 : call.number("workers", MAX_WORKERS);
    try (SqlSession sql =
        SqlSession.open(call.belfry(), call.database().name(), call.login().user())) {
      sql.session().setLabel("console: query by " + call.login().user());
      if (running.putIfAbsent(call.login(), new Running(sql.session(), script)) != null) {
        throw new Refusal(409, "Your last query is still running. Wait for it, or cancel it.");
      }
      try {
        sql.run("SET statement_timeout = '60s'; SET belfry.scan_workers = " + workers, done -> {});
        return answer(sql, script, !call.optional("plan").isEmpty());
      } finally {
        running.remove(call.login());
      }
    }
  }

  /** For a page that has been loaded again. */
  Object running(Call call) {
    Running query = running.get(call.login());
    return query == null ? Map.of() : Map.of("sql", query.script());
  }

  Object cancel(Call call) {
    Running query = running.get(call.login());
    if (query != null) {
      query.session().cancel();
    }
    return Map.of();
  }

  @Override
  public void close() {
    running.values().forEach(query -> query.session().cancel());
  }

  private static Object answer(SqlSession sql, String script, boolean withPlan) {
    Answer answer = new Answer();
    long start = System.nanoTime();
    try {
      sql.run(script, answer::add);
    } catch (BelfryException e) {
      throw Refusal.of(
          e,
          Map.of(
              "results",
              answer.results,
              "statements",
              answer.statements,
              "settled",
              answer.settled));
    }
    Map<String, Object> reply = new HashMap<>();
    reply.put("millis", (System.nanoTime() - start) / 1e6);
    reply.put("results", answer.results);
    List<String> warnings = new ArrayList<>(sql.takeWarnings());
    if (answer.statements > MAX_RESULTS) {
      warnings.add("All %d statements ran. The first %d are shown."
          .formatted(answer.statements, MAX_RESULTS));
    }
    if (answer.plan != null) {
      reply.put("plan", answer.plan);
    }
    if (sql.status() != SqlSession.Status.IDLE) {
      warnings.add("The transaction was left open, so it was rolled back. End it with COMMIT.");
    } else if (withPlan && answer.wasOneQuery()) {
      try {
        reply.put("plan", plan(sql, sql.parse(script).get(0)));
      } catch (BelfryException e) {
        warnings.add("There is no plan: " + e.getMessage());
      }
    }
    reply.put("warnings", warnings);
    return reply;
  }

  /** Analysis runs the query again, so it gets a transaction that is never committed. */
  private static String plan(SqlSession sql, SqlStatement query) {
    sql.query("BEGIN");
    return String.valueOf(
        sql.query("EXPLAIN (ANALYZE, FORMAT JSON) " + query.text()).get(0).get(0));
  }
}
