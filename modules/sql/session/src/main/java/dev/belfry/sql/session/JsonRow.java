package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.catalog.CallShape;
import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.ResultRow;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;

/** A row as {@code to_jsonb} gives it. */
record JsonRow(String json) implements ResultRow {

  private static final int OBJECT_BYTES = 56;

  static LiveRequest.RowPrinter printer(List<Variable> columns, StatementCatalog catalog) {
    RowType type = catalog.record(
        Expressions.map(columns, one -> new RowType.Field(one.name(), one.type(), one.modifier())));
    List<SqlType> given = List.of(type);
    Routine toJsonb = catalog.instantiate(
        catalog.function(StatementCatalog.SYSTEM_SCHEMA, "to_jsonb", CallShape.of(given)),
        given,
        false);
    JavaMethod method = ((Routine.Scalar) toJsonb.body()).method();
    return (values, frame) -> new JsonRow(toJsonb
        .result()
        .format(requireNonNull(method.call(frame, type.valueOf(values), null)), frame));
  }

  @Override
  public long heapBytes() {
    return OBJECT_BYTES + (long) Character.BYTES * json.length();
  }
}
