package dev.belfry.api;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One key column of an index, with its order. From {@link Column#asc} or {@code desc}. Immutable,
 * and no method fails.
 */
public final class SortKey {
  private final Column<?> column;
  private final boolean descending;
  private final boolean nullsFirst;

  SortKey(Column<?> column, boolean descending, boolean nullsFirst) {
    this.column = column;
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }

  /** The same, with NULLs before all values. */
  public SortKey nullsFirst() {
    return new SortKey(column, descending, true);
  }

  /** The same, with NULLs after all values. */
  public SortKey nullsLast() {
    return new SortKey(column, descending, false);
  }

  /** The column. */
  public Column<?> column() {
    return column;
  }

  /** Whether a forward scan meets larger values first. */
  public boolean isDescending() {
    return descending;
  }

  /** Whether a forward scan meets NULLs first. */
  public boolean isNullsFirst() {
    return nullsFirst;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SortKey that
        && column.equals(that.column)
        && descending == that.descending
        && nullsFirst == that.nullsFirst;
  }

  @Override
  public int hashCode() {
    return Objects.hash(column, descending, nullsFirst);
  }

  @Override
  public String toString() {
    String nulls = nullsFirst ? " nulls first" : " nulls last";
    return column.name() + (descending ? " desc" : "") + (nullsFirst == descending ? "" : nulls);
  }
}
