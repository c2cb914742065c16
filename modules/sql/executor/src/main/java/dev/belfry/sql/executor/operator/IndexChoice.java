package dev.belfry.sql.executor.operator;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Scan;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.Plan.IndexScan;
import dev.belfry.sql.planner.plan.ScanCondition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The engine's scans for a step's candidates, of which each run takes the cheapest for its values.
 */
final class IndexChoice {
  /** A candidate, with its scan and all of this run's conditions. */
  record Chosen(IndexCandidate candidate, Scan scan) {}

  private final List<IndexCandidate> candidates;
  private final List<Scan> scans = new ArrayList<>();
  private final List<Function<Frame, Condition>> conditions = new ArrayList<>();

  IndexChoice(IndexScan step) {
    TableSource table = step.scan().table();
    candidates = step.candidates();
    for (IndexCandidate candidate : candidates) {
      Scan scan = candidate.isBackward()
          ? Scan.of(candidate.index()).backward()
          : Scan.of(candidate.index());
      scans.add(
          step.outputs().contains(table.row())
              ? scan
              : scan.select(columnsOf(step.outputs(), table)));
    }
    step.scan().conditions().forEach(condition -> conditions.add(compile(condition, table)));
  }

  Chosen choose(Frame frame, long wantedRows) {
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
            Arrays.stream(restricted).mapToLong(frame.transaction()::estimate).toArray(),
            wantedRows);
    return new Chosen(candidates.get(best), restricted[best]);
  }

  static List<Column<?>> columnsOf(List<Variable> variables, TableSource table) {
    return variables.stream().<Column<?>>map(table::columnOf).toList();
  }

  private static Function<Frame, Condition> compile(ScanCondition condition, TableSource table) {
    List<Column<?>> columns = columnsOf(condition.columns(), table);
    Condition.Operator operator = condition.operator();
    Evaluator[] operands = ExpressionCompiler.WITHOUT_ROW.compileAll(condition.operands());
    if (condition.isList()) {
      return frame -> {
        List<?> list = operands[0].evaluate(frame) instanceof List<?> given ? given : List.of();
        frame.reserve((long) Integer.BYTES * list.size());
        return Condition.any(columns.get(0), operator, list);
      };
    }
    return frame -> {
      List<@Nullable Object> values = Arrays.asList(Evaluator.evaluateAll(operands, frame));
      return columns.size() > 1
          ? Condition.row(columns, operator, values)
          : Condition.any(columns.get(0), operator, values);
    };
  }
}
