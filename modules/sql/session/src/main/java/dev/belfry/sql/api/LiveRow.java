package dev.belfry.sql.api;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.sql.session.TypedRow;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a live query, with values as {@link Sql#query} gives them. Rows are equal if all their
 * values print alike, so a deleted row equals the one that was inserted. Immutable.
 */
public final class LiveRow {

  private final List<String> columns;
  private final TypedRow row;

  LiveRow(List<String> columns, TypedRow row) {
    this.columns = columns;
    this.row = row;
  }

  /** The values, in the order of the columns; null for NULL. */
  public List<@Nullable Object> values() {
    return row.values();
  }

  /** A value by its position from 0. */
  public @Nullable Object get(int position) {
    return row.values().get(position);
  }

  /** The value of the first column of a name. Fails with {@link SqlState#UNKNOWN_COLUMN}. */
  public @Nullable Object get(String column) {
    int position = columns.indexOf(column);
    if (position < 0) {
      throw new BelfryException(
          SqlState.UNKNOWN_COLUMN, "the query has no column " + SqlError.quote(column));
    }
    return get(position);
  }

  /** A value as PostgreSQL would print it, in the time zone that the query was started in. */
  public @Nullable String text(int position) {
    return row.texts().get(position);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LiveRow that && row.equals(that.row);
  }

  @Override
  public int hashCode() {
    return row.hashCode();
  }

  @Override
  public String toString() {
    return row.texts().toString();
  }
}
