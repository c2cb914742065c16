package dev.belfry.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Management data as rows with named columns. A value is a string, a number, a boolean or null.
 * Later releases may add columns, so read them by name. Immutable.
 */
public final class Report {
  private final List<String> columns;
  private final List<List<@Nullable Object>> rows;

  private Report(List<String> columns, List<List<@Nullable Object>> rows) {
    this.columns = columns;
    this.rows = List.copyOf(rows);
  }

  /** Starts a report with these column names. */
  public static Builder builder(String... columns) {
    return new Builder(List.of(columns));
  }

  /** The column names, in order. */
  public List<String> columns() {
    return columns;
  }

  /** The rows, each with one value per column. */
  public List<List<@Nullable Object>> rows() {
    return rows;
  }

  /** One value. Fails with {@link SqlState#UNKNOWN_COLUMN}. */
  public @Nullable Object get(int row, String column) {
    int position = columns.indexOf(column);
    if (position < 0) {
      throw new BelfryException(
          SqlState.UNKNOWN_COLUMN, "no column \"%s\" among %s".formatted(column, columns));
    }
    return rows.get(row).get(position);
  }

  @Override
  public String toString() {
    return columns + " " + rows;
  }

  /** Collects a report's rows. For one thread. */
  public static final class Builder {
    private final List<String> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    private Builder(List<String> columns) {
      this.columns = columns;
    }

    /** Adds a row. Throws {@link IllegalArgumentException} unless it has one value per column. */
    public Builder row(@Nullable Object... values) {
      if (values.length != columns.size()) {
        throw new IllegalArgumentException(values.length + " values for the columns " + columns);
      }
      rows.add(Collections.unmodifiableList(Arrays.asList(values.clone())));
      return this;
    }

    /** The report. */
    public Report build() {
      return new Report(columns, rows);
    }
  }
}
