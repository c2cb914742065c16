package dev.belfry.sql.executor;

import dev.belfry.api.Index;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.CteDefinitions;
import dev.belfry.sql.executor.rules.StatementRules;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.write.WriteOperator;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.InsertRows;
import dev.belfry.sql.planner.plan.MergeRows;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Results;
import dev.belfry.sql.planner.plan.With;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query or a write. All its reads are of one moment, which comes before any of its own writes.
 */
final class PlanExecutable implements Executable {
  private static final int MAX_SHORT_ROWS = 16;

  private final List<Variable> columns;
  private final List<CteDefinitions> definitions = new ArrayList<>(0);
  private final Function<Frame, Outcome> body;
  private final boolean isQuery;
  private final boolean writes;
  private final boolean isShort;

  /** Those that it reads; null if it needs no view. */
  private final @Nullable List<Index> viewed;

  PlanExecutable(Plan plan, Operators operators, boolean sharesView) {
    Plan top = plan;
    for (; top instanceof With with; top = with.input()) {
      definitions.add(new CteDefinitions(with, operators));
    }
    columns = top.outputs();
    isQuery = top instanceof Results;
    body = top instanceof Results results
        ? new QueryResults(results, operators)::start
        : writing((Plan.Writing) top, operators);
    writes = !isQuery || operators.locks();
    boolean readsOnce = operators.isShort() && definitions.isEmpty();
    int rows = top instanceof InsertRows insert ? insert.rows().size() : 1;
    isShort = readsOnce && rows <= MAX_SHORT_ROWS && !(isQuery && writes);
    boolean mayMeetOwnRows = top instanceof MergeRows
        || !definitions.isEmpty()
        || (top instanceof InsertRows insert
            && insert.onConflict() != null
            && (rows > 1 || !readsOnce));
    viewed = sharesView || mayMeetOwnRows || (!readsOnce && !operators.indexes().isEmpty())
        ? List.copyOf(operators.indexes())
        : null;
  }

  @Override
  public List<Variable> columns() {
    return columns;
  }

  @Override
  public boolean returnsRows() {
    return isQuery || !columns.isEmpty();
  }

  @Override
  public boolean writes() {
    return writes;
  }

  @Override
  public boolean isShort() {
    return isShort;
  }

  @Override
  public Outcome run(Frame frame) {
    openView(frame);
    Outcome outcome = definitions.isEmpty() ? body.apply(frame) : runWithDefinitions(frame);
    if (writes) {
      StatementRules.finish(frame);
    }
    return outcome;
  }

  private Outcome runWithDefinitions(Frame frame) {
    List<Runnable> unreadWrites = Expressions.map(definitions, one -> one.define(frame));
    Outcome outcome = body.apply(frame);
    if (isQuery && definitions.stream().anyMatch(CteDefinitions::writes)) {
      outcome = Outcome.selecting(readAll(outcome.rows(), frame));
    }
    unreadWrites.forEach(Runnable::run);
    return outcome;
  }

  void openView(Frame frame) {
    if (viewed != null) {
      frame.openView(viewed);
    }
  }

  private static Function<Frame, Outcome> writing(Plan.Writing step, Operators operators) {
    WriteOperator operator = operators.write(step);
    return frame -> {
      WriteOperator.WrittenRows written = operator.run(frame);
      return Outcome.of(step.command() + " " + written.count(), written.rows()::next);
    };
  }

  /**
   * A statement that writes is done before its first row is read, however many the client takes.
   */
  private ResultRows readAll(ResultRows rows, Frame frame) {
    RowBuffer held = new RowBuffer("the result", Expressions.typesOf(columns), frame);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      held.add(row.clone());
    }
    return held.rows(frame)::next;
  }
}
