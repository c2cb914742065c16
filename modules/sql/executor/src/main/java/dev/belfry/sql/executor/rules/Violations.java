package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.BelfryException.Field;
import dev.belfry.api.Column;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import java.util.stream.IntStream;

/**
 * The failures of constraints. Frameworks pick names out of them, so their shapes are PostgreSQL's.
 */
public final class Violations {
  private Violations() {}

  public static BelfryException of(SqlError kind, String message, Table table, String constraint) {
    return about(kind.because(message), table).with(Field.CONSTRAINT, constraint);
  }

  static BelfryException check(String constraint, Row row, RowType type, Frame frame) {
    String message = "new row for relation %s violates check constraint %s"
        .formatted(quote(row.table().name()), quote(constraint));
    return showing(
        of(SqlError.CHECK_VIOLATION, message, row.table(), constraint),
        row.table(),
        failing(row, type, frame),
        frame);
  }

  static BelfryException notNull(Column<?> column, Row row, RowType type, Frame frame) {
    String message = "null value in column %s of relation %s violates not-null constraint"
        .formatted(quote(column.name()), quote(row.table().name()));
    BelfryException failure = about(SqlError.NOT_NULL_VIOLATION.because(message), row.table())
        .with(Field.COLUMN, column.name());
    return showing(failure, row.table(), failing(row, type, frame), frame);
  }

  static BelfryException duplicate(Table table, String constraint) {
    return of(
        SqlError.UNIQUE_VIOLATION,
        "duplicate key value violates unique constraint " + quote(constraint),
        table,
        constraint);
  }

  /** Adds a detail that has values of a table, unless the user may not read that. */
  static BelfryException showing(BelfryException failure, Table table, String detail, Frame frame) {
    return mayRead(table, frame) ? failure.with(Field.DETAIL, detail) : failure;
  }

  /**
   * A statement's failure as its user may see it. The engine knows no rights, and so always names a
   * duplicate key. A failure with a context is a routine's, whose own statement has seen to this.
   */
  public static BelfryException censored(BelfryException failure, Frame frame) {
    if (!failure.code().equals(SqlState.UNIQUE_VIOLATION)
        || failure.field(Field.CONTEXT).isPresent()
        || frame.actor().isSuperuser()) {
      return failure;
    }
    return failure
        .field(Field.SCHEMA)
        .flatMap(schema ->
            failure.field(Field.TABLE).flatMap(name -> frame.transaction().findTable(schema, name)))
        .filter(table -> !mayRead(table, frame))
        .flatMap(table -> failure.constraint().map(constraint -> duplicate(table, constraint)))
        .orElse(failure);
  }

  private static boolean mayRead(Table table, Frame frame) {
    Actor actor = frame.actor();
    ReadTransaction transaction = frame.transaction();
    return actor.isSuperuser()
        || transaction
            .findObject(transaction.oidOf(table))
            .filter(object -> actor.may(Privilege.SELECT, object, transaction)
                && !actor.needsPolicy(object, transaction))
            .isPresent();
  }

  private static BelfryException about(BelfryException failure, Table table) {
    return failure.with(Field.SCHEMA, table.schema()).with(Field.TABLE, table.name());
  }

  private static String failing(Row row, RowType type, Frame frame) {
    return "Failing row contains "
        + RowValues.describe(row, IntStream.range(0, type.fields().size()), type, frame) + ".";
  }
}
