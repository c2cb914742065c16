package dev.belfry.sql.executor.write;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Row;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.RowReader;
import dev.belfry.sql.executor.operator.StepCompiler;
import dev.belfry.sql.executor.rules.TableWriter;
import dev.belfry.sql.planner.bound.BoundStatement.OnConflict;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.function.UnaryOperator;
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

  ConflictAction(
      TableSource table,
      OnConflict clause,
      StepCompiler compiler,
      UnaryOperator<RowAssigner> updating) {
    ExpressionCompiler expressions = compiler.expressions(
        List.copyOf(Expressions.variablesOf(Expressions.visitedBy(clause::map))));
    this.table = table;
    arbiters = clause.arbiters();
    existingReader = new RowReader(table, expressions.layout());
    proposedReader = new RowReader(clause.excluded(), expressions.layout());
    condition = expressions.condition(clause.where());
    update = clause.assignments().values().isEmpty()
        ? null
        : updating.apply(RowAssigner.of(table, clause.assignments(), expressions));
  }

  void insert(Row row, TableWriter writer, Frame frame, WriteOperator.WrittenRows written) {
    Insertion attempt = writer.tryInsert(row, arbiters, update != null);
    if (attempt != null && attempt.inserted()) {
      written.add(null, attempt.row());
    } else if (attempt != null && update != null) {
      resolve(attempt, update, writer, frame, written);
    }
    frame.releaseComputed();
    frame.checkStatement();
  }

  private void resolve(
      Insertion attempt,
      RowAssigner changes,
      TableWriter writer,
      Frame frame,
      WriteOperator.WrittenRows written) {
    Row existing = attempt.row();
    if (frame.hasChanged(existing)) {
      throw SqlError.AFFECTED_TWICE.because("ON CONFLICT DO UPDATE would change a row of "
          + quote(table.table().name()) + " a second time");
    }
    @Nullable Object[] both = existingReader.read(existing);
    proposedReader.read(attempt.proposed(), both);
    if (condition.isTrue(frame.at(both, 0))) {
      written.addUnlessNull(existing, changes.update(existing, writer, frame));
    }
  }
}
