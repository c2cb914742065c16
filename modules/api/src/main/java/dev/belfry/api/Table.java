package dev.belfry.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, and the handle by which transactions refer to it. A table is found in a
 * database by its name, and its columns by theirs, so a definition stays usable after a column is
 * added. Immutable. Defining one fails with {@link SqlState#INVALID_NAME},
 * {@link SqlState#DUPLICATE_COLUMN}, {@link SqlState#UNKNOWN_COLUMN} or, for too many columns,
 * {@link SqlState#LIMIT_EXCEEDED}.
 */
public final class Table {
  /** The most columns in a table. */
  public static final int MAX_COLUMNS = 1600;

  private static final String PRIMARY_INDEX_SUFFIX = "_pkey";

  private final String name;
  private final List<Column<?>> columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<Column<?>> primaryKey;
  private final Index primaryIndex;

  private Table(String name, List<Column<?>> declared, List<Column<?>> key) {
    this.name = name;
    if (declared.size() > MAX_COLUMNS) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "table \"%s\" has %d columns; the limit is %d"
              .formatted(name, declared.size(), MAX_COLUMNS));
    }
    List<Column<?>> all = new ArrayList<>(declared);
    for (Column<?> column : all) {
      if (positions.put(column.name(), positions.size()) != null) {
        throw repeated(column, "table");
      }
    }
    List<Column<?>> keyColumns = new ArrayList<>();
    for (Column<?> column : key) {
      int position = position(column.name());
      all.set(position, all.get(position).notNull());
      if (keyColumns.contains(all.get(position))) {
        throw repeated(column, "the primary key of table");
      }
      keyColumns.add(all.get(position));
    }
    columns = List.copyOf(all);
    primaryKey = List.copyOf(keyColumns);
    primaryIndex = Index.primary(name + PRIMARY_INDEX_SUFFIX, this, primaryKey);
  }

  /** Starts a definition. The name has 1 to 255 bytes and is case-sensitive. */
  public static Builder builder(String name) {
    return new Builder(Names.check("a table", name));
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** The columns, in order. Those of the primary key refuse NULL. */
  public List<Column<?>> columns() {
    return columns;
  }

  /** The columns of the primary key; none if rows are kept in the order of their insertion. */
  public List<Column<?>> primaryKey() {
    return primaryKey;
  }

  /** The index, named {@code TABLE_pkey}, that holds the rows themselves. */
  public Index primaryIndex() {
    return primaryIndex;
  }

  /** The column of this name, if there is one. */
  public Optional<Column<?>> findColumn(String column) {
    return Optional.ofNullable(positions.get(column)).map(columns::get);
  }

  /** The column of this name. Fails with {@link SqlState#UNKNOWN_COLUMN}. */
  public Column<?> column(String column) {
    return columns.get(position(column));
  }

  /** A column's position, from 0. Fails with {@link SqlState#UNKNOWN_COLUMN}. */
  public int position(String column) {
    Integer position = positions.get(column);
    if (position == null) {
      throw new BelfryException(
          SqlState.UNKNOWN_COLUMN, "table \"%s\" has no column \"%s\"".formatted(name, column));
    }
    return position;
  }

  /** A column's position, from 0. Fails unless this table has one of that name and type. */
  public int position(Column<?> column) {
    int position = position(column.name());
    Type actual = columns.get(position).type();
    if (actual != column.type()) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH,
          "column \"%s\" of table \"%s\" is of type %s, not %s"
              .formatted(column.name(), name, actual, column.type()));
    }
    return position;
  }

  /** Starts a row of this table, with no column set. */
  public Row.Builder row() {
    return new Row.Builder(this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Table that
            && name.equals(that.name)
            && columns.equals(that.columns)
            && primaryKey.equals(that.primaryKey));
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name + " " + columns;
  }

  private BelfryException repeated(Column<?> column, String place) {
    return new BelfryException(
        SqlState.DUPLICATE_COLUMN,
        "column \"%s\" appears twice in %s \"%s\"".formatted(column.name(), place, name));
  }

  /** Collects a table's definition. For one thread. */
  public static final class Builder {
    private final String name;
    private final List<Column<?>> columns = new ArrayList<>();
    private List<Column<?>> primaryKey = List.of();

    private Builder(String name) {
      this.name = name;
    }

    /** Appends columns. */
    public Builder columns(Column<?>... more) {
      return columns(List.of(more));
    }

    /** Appends columns. */
    public Builder columns(List<? extends Column<?>> more) {
      columns.addAll(more);
      return this;
    }

    /** Sets the primary key, from among the columns. */
    public Builder primaryKey(Column<?>... key) {
      return primaryKey(List.of(key));
    }

    /** Sets the primary key, from among the columns. */
    public Builder primaryKey(List<? extends Column<?>> key) {
      primaryKey = List.copyOf(key);
      return this;
    }

    /** The definition. Fails on a repeated or unknown column. */
    public Table build() {
      return new Table(name, columns, primaryKey);
    }
  }
}
