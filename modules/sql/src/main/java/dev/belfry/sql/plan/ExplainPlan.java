package dev.belfry.sql.plan;

import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** EXPLAIN. With ANALYZE, the scan is run once for its counts and then the statement, timed. */
record ExplainPlan(Plan explained, boolean analyze) implements Plan {
  private static final List<ResultColumn> COLUMNS =
      List.of(ResultColumn.of("QUERY PLAN", SqlType.TEXT));

  /** A step, with the steps that feed it below. */
  static List<String> above(String step, List<String> input) {
    List<String> lines = new ArrayList<>(List.of(step));
    input.forEach(line -> lines.add((lines.size() == 1 ? "  ->  " : "      ") + line));
    return lines;
  }

  @Override
  public List<ResultColumn> columns() {
    return COLUMNS;
  }

  @Override
  public boolean writes() {
    return analyze && explained.writes();
  }

  @Override
  public Outcome run(Frame frame) {
    List<String> lines = new ArrayList<>(explained.explain(frame, analyze));
    if (analyze) {
      long start = System.nanoTime();
      Outcome outcome = explained.run(frame);
      long count = 0;
      try (Rows rows = outcome.rows()) {
        while (rows.next() != null) {
          count++;
        }
      }
      double millis = (System.nanoTime() - start) / 1e6;
      lines.add("Result: " + outcome.tag().apply(count));
      lines.add(String.format(Locale.ROOT, "Execution Time: %.3f ms", millis));
    }
    return Outcome.of(
        "EXPLAIN",
        Rows.of(lines.stream().map(line -> Values.of(new Object[] {line})).toList()));
  }
}
