package dev.belfry.sql.executor;

import static dev.belfry.sql.spi.type.Types.TEXT;

import com.google.common.collect.ImmutableList;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.SqlPrinter;
import dev.belfry.sql.planner.bound.VariableFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** EXPLAIN. With ANALYZE, the scan is run once for its counts and then the statement, timed. */
record ExplainExecutable(Executable explained, Explain request) implements Executable {
  private static final ImmutableList<Variable> COLUMNS =
      ImmutableList.of(new VariableFactory().column("", "QUERY PLAN", TEXT));

  @Override
  public List<Variable> columns() {
    return COLUMNS;
  }

  @Override
  public boolean writes() {
    return request.analyze() && explained.writes();
  }

  @Override
  public Outcome run(Frame frame) {
    List<String> lines = new ArrayList<>(explained.explain(frame, request.analyze()));
    if (request.verbose()) {
      lines.add("Statement: " + SqlPrinter.print(request.statement()));
    }
    if (request.analyze()) {
      long start = System.nanoTime();
      Outcome outcome = explained.run(frame);
      long count = 0;
      while (outcome.rows().next() != null) {
        count++;
      }
      double millis = (System.nanoTime() - start) / 1e6;
      lines.add("Result: " + outcome.tag(count));
      lines.add(String.format(Locale.ROOT, "Execution Time: %.3f ms", millis));
    }
    return Outcome.of(
        "EXPLAIN",
        ResultRows.of(
            lines.stream().<@Nullable Object[]>map(line -> new Object[] {line}).toList()));
  }
}
