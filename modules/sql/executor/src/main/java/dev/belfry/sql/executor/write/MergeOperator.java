package dev.belfry.sql.executor.write;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Demand;
import dev.belfry.sql.executor.operator.RowCursor;
import dev.belfry.sql.executor.operator.RowReader;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.planner.bound.BoundStatement.MergeClause;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.MergeRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.MergeMatch;
import dev.belfry.sql.syntax.RowAction;
import dev.belfry.sql.syntax.WriteKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MERGE. */
public final class MergeOperator extends WriteOperator {
  private record Clause(
      MergeMatch match,
      Evaluator condition,
      RowAction action,
      LockStrength strength,
      RowAssigner values) {}

  private final TableSource table;
  private final int rowPosition;
  private final int inSourcePosition;
  private final RowReader reader;
  private final Evaluator on;
  private final List<Clause> clauses;

  public MergeOperator(MergeRows step, StepCompiler compiler) {
    super(step, compiler);
    table = step.table();
    rowPosition = expressions.positionOf(table.row());
    inSourcePosition = expressions.positionOf(step.inSource());
    reader = new RowReader(table, expressions.layout());
    on = expressions.compile(step.on());
    clauses = Expressions.map(step.clauses(), this::compile);
    for (Clause clause : clauses) {
      switch (clause.action) {
        case INSERT -> writes.add(WriteKind.INSERT);
        case UPDATE -> updating(clause.values);
        case DELETE -> writes.add(WriteKind.DELETE);
        case NOTHING -> {}
      }
    }
  }

  @Override
  void write(TableWriter writer, Frame frame, WrittenRows written) {
    for (RowCursor rows = new RowCursor(input, frame, Demand.ALL); rows.next(); ) {
      @Nullable Object[] row = rows.copy();
      boolean inSource = row[inSourcePosition] != null;
      boolean isMatched = row[rowPosition] instanceof Row seen
          && change(seen, inSource, row, writer, frame, written);
      if (inSource && !isMatched) {
        reader.read(null, row);
        Clause clause = first(MergeMatch.NOT_MATCHED, frame.at(row, 0));
        if (clause != null) {
          written.addUnlessNull(null, writer.insert(clause.values.newRow(frame)));
        }
      }
    }
  }

  /**
   * Acts on a row of the table, and chooses again if that has changed before it was locked. Returns
   * whether it has turned out to match the source's row.
   */
  private boolean change(
      Row seen,
      boolean inSource,
      @Nullable Object[] row,
      TableWriter writer,
      Frame frame,
      WrittenRows written) {
    boolean isMatched = inSource;
    for (Row known = seen; ; ) {
      Clause clause = first(
          isMatched ? MergeMatch.MATCHED : MergeMatch.NOT_MATCHED_BY_SOURCE, frame.at(row, 0));
      if (clause == null) {
        return isMatched;
      }
      Row newest =
          frame.transaction().lock(known, clause.strength, LockWait.WAIT).orElse(null);
      if (frame.hasChanged(newest == null ? known : newest)) {
        throw SqlError.AFFECTED_TWICE.because(
            "MERGE would change a row of " + quote(table.table().name()) + " a second time");
      } else if (newest == null) {
        return false;
      } else if (newest.equals(known)) {
        if (clause.action != RowAction.DELETE) {
          written.addUnlessNull(newest, clause.values.update(newest, writer, frame));
        } else if (writer.delete(newest)) {
          written.add(newest, null);
        }
        return isMatched;
      }
      known = newest;
      reader.read(newest, row);
      isMatched = isMatched && on.isTrue(frame.at(row, 0));
    }
  }

  /** Null if none suits the row at hand, or if the first that does says to do nothing. */
  private @Nullable Clause first(MergeMatch match, Frame frame) {
    for (Clause clause : clauses) {
      if (clause.match == match && clause.condition.isTrue(frame)) {
        return clause.action == RowAction.NOTHING ? null : clause;
      }
    }
    return null;
  }

  private Clause compile(MergeClause clause) {
    List<Output> values = clause.assignments().values();
    return new Clause(
        clause.match(),
        expressions.condition(clause.condition()),
        clause.action(),
        clause.assignments().strengthOn(table),
        clause.action() == RowAction.INSERT
            ? new RowAssigner(
                table,
                RowAssigner.positionsForNewRows(table, Output.variablesOf(values)),
                Output.expressionsOf(values),
                expressions)
            : RowAssigner.of(table, clause.assignments(), expressions));
  }
}
