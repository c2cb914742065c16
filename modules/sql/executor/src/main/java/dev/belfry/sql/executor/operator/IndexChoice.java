package dev.belfry.sql.executor.operator;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Scan;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.ScanCondition;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The engine's scans for a step's candidates, of which each run takes the cheapest for its values.
 */
public final class IndexChoice {
  /** A candidate, with its scan and all of this run's conditions. */
  public record Chosen(IndexCandidate candidate, Scan scan) {}

  private final List<IndexCandidate> candidates;
  private final List<Scan> scans;
  private final List<Function<Frame, Condition>> conditions;

  public IndexChoice(IndexScan step, StepCompiler compiler) {
    TableSource table = step.scan().table();
    List<Column<?>> selected =
        Expressions.map(CursorReader.selectedBy(step.scan()), table::columnOf);
    ExpressionCompiler expressions = compiler.expressions(List.of());
    candidates = step.candidates();
    scans = Expressions.map(candidates, candidate -> {
      Scan scan = Scan.of(candidate.index()).select(selected);
      return candidate.isBackward() ? scan.backward() : scan;
    });
    conditions = Expressions.map(step.scan().conditions(), one -> compile(one, table, expressions));
  }

  private IndexChoice(IndexChoice wider, Condition condition) {
    candidates = wider.candidates;
    scans = Expressions.map(wider.scans, scan -> scan.where(condition));
    conditions = wider.conditions;
  }

  IndexChoice where(Condition condition) {
    return new IndexChoice(this, condition);
  }

  public Chosen choose(Frame frame, long wantedRows) {
    Scan[] restricted = scans.toArray(new Scan[0]);
    for (Function<Frame, Condition> compiled : conditions) {
      Condition condition = compiled.apply(frame);
      for (int i = 0; i < restricted.length; i++) {
        restricted[i] = restricted[i].where(condition);
      }
    }
    frame.keepComputed();
    int best = restricted.length == 1
        ? 0
        : IndexCandidate.cheapest(
            candidates,
            Arrays.stream(restricted).mapToLong(frame.view()::estimate).toArray(),
            wantedRows);
    return new Chosen(candidates.get(best), restricted[best]);
  }

  private static Function<Frame, Condition> compile(
      ScanCondition condition, TableSource table, ExpressionCompiler expressions) {
    List<Column<?>> columns = Expressions.map(condition.columns(), table::columnOf);
    List<SqlType> types = Expressions.typesOf(condition.columns());
    Condition.Operator operator = condition.operator();
    Evaluator[] operands = expressions.compileAll(condition.operands());
    if (condition.isList()) {
      return frame -> {
        List<?> list = operands[0].evaluate(frame) instanceof List<?> given ? given : List.of();
        frame.reserve((long) Integer.BYTES * list.size());
        List<@Nullable Object> keys = new ArrayList<>(list.size());
        list.forEach(one -> keys.add(types.get(0).toEngine(one, columns.get(0))));
        return Condition.any(columns.get(0), operator, keys);
      };
    }
    return frame -> {
      @Nullable Object[] values = new Object[operands.length];
      Arrays.setAll(
          values, i -> types.get(i).toEngine(operands[i].evaluate(frame), columns.get(i)));
      return columns.size() > 1
          ? Condition.row(columns, operator, Arrays.asList(values))
          : Condition.any(columns.get(0), operator, Arrays.asList(values));
    };
  }
}
