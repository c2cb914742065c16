package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.BelfryException.Field;
import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import java.util.stream.IntStream;

/** The failures of constraints. Frameworks pick names out of them, so their shapes are PostgreSQL's. */
public final class Violations {
  private Violations() {}

  public static BelfryException of(SqlError kind, String message, Table table, String constraint) {
    return about(kind.because(message), table).with(Field.CONSTRAINT, constraint);
  }

  static BelfryException check(String constraint, Row row, RowType type, Frame frame) {
    String message = "new row for relation %s violates check constraint %s".formatted(quote(row.table().name()), quote(constraint));
    return of(SqlError.CHECK_VIOLATION, message, row.table(), constraint).with(Field.DETAIL, failing(row, type, frame));
  }

  static BelfryException notNull(Column<?> column, Row row, RowType type, Frame frame) {
    String message = "null value in column %s of relation %s violates not-null constraint".formatted(quote(column.name()), quote(row.table().name()));
    return about(SqlError.NOT_NULL_VIOLATION.because(message), row.table())
        .with(Field.COLUMN, column.name())
        .with(Field.DETAIL, failing(row, type, frame));
  }

  private static BelfryException about(BelfryException failure, Table table) {
    return failure.with(Field.SCHEMA, table.schema()).with(Field.TABLE, table.name());
  }

  private static String failing(Row row, RowType type, Frame frame) {
    return "Failing row contains " + RowValues.describe(row, IntStream.range(0, type.fields().size()), type, frame) + ".";
  }
}
