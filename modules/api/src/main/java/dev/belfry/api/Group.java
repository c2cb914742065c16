package dev.belfry.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The aggregates over one group of rows, or over all of a scan's. Any thread may read it, also
 * after its transaction has ended.
 */
@ProviderType
public interface Group {
  /**
   * The value that the group's rows share; null for NULL. Fails with
   * {@link SqlState#UNKNOWN_COLUMN} unless they were grouped by a column of that name and type.
   */
  <T> @Nullable T get(Column<T> column);

  /**
   * An aggregate's result. Fails with {@link SqlState#INVALID_PARAMETER} unless the same function
   * of the same column was asked for.
   */
  <R> @Nullable R get(Aggregate<R> aggregate);

  /** The values of the grouping columns and then the aggregates, in the order of the request. */
  List<@Nullable Object> values();
}
