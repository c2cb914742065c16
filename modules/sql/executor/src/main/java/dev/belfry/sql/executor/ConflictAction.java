package dev.belfry.sql.executor;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.RowReader;
import dev.belfry.sql.executor.operator.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.BoundStatement.Output;
import dev.belfry.sql.planner.bound.BoundStatement.TableSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** ON CONFLICT. */
final class ConflictAction {
  private final TableSource table;
  private final List<Index> arbiters;
  private final RowReader existingReader;
  private final RowReader proposedReader;
  private final Evaluator condition;

  /** Null for DO NOTHING. */
  private final @Nullable RowAssigner update;

  ConflictAction(TableSource table, OnConflict clause) {
    List<BoundExpression> evaluated = new ArrayList<>(Output.expressionsOf(clause.assignments()));
    evaluated.addAll(Expressions.conjunctsOf(clause.where()));
    ExpressionCompiler expressions =
        new ExpressionCompiler(List.copyOf(Expressions.variablesOf(evaluated)));
    this.table = table;
    arbiters = clause.arbiters();
    existingReader = new RowReader(table, expressions.layout());
    proposedReader = new RowReader(clause.excluded(), expressions.layout());
    condition = expressions.condition(clause.where());
    update = clause.assignments().isEmpty()
        ? null
        : RowAssigner.of(table, clause.assignments(), expressions);
  }

  /** What inserts the rows of one run. */
  Consumer<Row> inserter(Frame frame, Returning.WrittenRows written) {
    RowAssigner changes = update;
    if (changes == null) {
      return row -> {
        Insertion attempt = frame.transaction().tryInsert(row, arbiters);
        if (attempt.inserted()) {
          written.add(attempt.row());
        }
        frame.releaseComputed();
      };
    }
    Set<Row> ownRows = new HashSet<>();
    WorkMemory memory = WorkMemory.unlimited("ON CONFLICT DO UPDATE", frame);
    return row -> {
      Insertion attempt = frame.transaction().insertOrLock(row, arbiters);
      Row result = attempt.inserted() ? attempt.row() : resolve(attempt, changes, ownRows, frame);
      if (result != null) {
        // Measuring a row decodes it, which the usual statement of one row is spared.
        memory.take(ownRows.isEmpty() ? 0 : table.row().type().heapBytes(result));
        ownRows.add(result);
        written.add(result);
      }
    };
  }

  private @Nullable Row resolve(
      Insertion attempt, RowAssigner changes, Set<Row> ownRows, Frame frame) {
    Row existing = attempt.row();
    if (ownRows.contains(existing)) {
      throw SqlError.AFFECTED_TWICE.because("ON CONFLICT DO UPDATE would change a row of "
          + quote(table.table().name()) + " a second time");
    }
    @Nullable Object[] both = existingReader.read(existing);
    proposedReader.read(attempt.proposed(), both, 0);
    if (!condition.isTrue(frame.at(both, 0))) {
      return null;
    }
    Row changed = changes.applyTo(existing.toBuilder(), frame);
    return frame.transaction().update(existing, old -> changed).orElseThrow();
  }
}
