package dev.belfry.sql.plan;

import dev.belfry.api.Row;
import dev.belfry.sql.expression.Values;
import org.jspecify.annotations.Nullable;

/** A whole row of a table, which stays valid and can be locked or changed. */
record TableRow(Row row) implements Values {
  @Override
  public @Nullable Object get(int position) {
    return row.get(position);
  }
}
