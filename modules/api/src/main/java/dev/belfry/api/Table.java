package dev.belfry.api;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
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

  /** The schema of a table that names none. */
  public static final String PUBLIC = "public";

  private static final String PRIMARY_INDEX_SUFFIX = "_pkey";

  private final String schema;
  private final String name;
  private final String lookupName;
  private final List<Column<?>> allColumns;
  private final int[] numbers;
  private final List<Column<?>> columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<Column<?>> primaryKey;
  private final Index primaryIndex;

  private Table(Builder builder) {
    schema = builder.schema;
    name = builder.name;
    lookupName = lookupName(schema, name);
    List<Column<?>> declared = builder.columns;
    if (declared.size() > MAX_COLUMNS) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "table \"%s\" has %d columns; the limit is %d"
              .formatted(name, declared.size(), MAX_COLUMNS));
    }
    List<Column<?>> all = new ArrayList<>(declared);
    all.sort(Comparator.comparing(Column::isHidden));
    for (Column<?> column : all) {
      if (positions.put(column.name(), positions.size()) != null) {
        throw repeated(column, "table");
      }
    }
    List<Column<?>> keyColumns = new ArrayList<>();
    for (Column<?> column : builder.primaryKey) {
      int position = position(column.name());
      all.set(position, all.get(position).notNull());
      if (keyColumns.contains(all.get(position))) {
        throw repeated(column, "the primary key of table");
      }
      keyColumns.add(all.get(position));
    }
    allColumns = List.copyOf(all);
    columns = allColumns.stream().filter(column -> !column.isHidden()).toList();
    numbers = new int[all.size()];
    Arrays.setAll(
        numbers,
        at -> builder.numbers.getOrDefault(
            all.get(at).name(), at < columns.size() ? at + 1 : columns.size() - at - 1));
    primaryKey = List.copyOf(keyColumns);
    primaryIndex = Index.primary(
        requireNonNullElse(builder.primaryKeyName, name + PRIMARY_INDEX_SUFFIX), this, primaryKey);
  }

  /** Starts a definition. The name has 1 to 255 bytes and is case-sensitive. */
  public static Builder builder(String name) {
    return builder(PUBLIC, name);
  }

  /** The same in a schema, which must exist when the table is created. */
  public static Builder builder(String schema, String name) {
    return new Builder().named(schema, name);
  }

  /**
   * The one text by which a transaction finds a table or an index: its own name if it is in
   * {@code public}, and otherwise the schema's name, U+0000, and its own.
   */
  public static String lookupName(String schema, String name) {
    return schema.equals(PUBLIC) ? name : schema + '\0' + name;
  }

  /** Its own {@linkplain #lookupName(String, String) look-up name}. */
  public String lookupName() {
    return lookupName;
  }

  /** Its name for people: after that of its schema and a dot, unless that is {@code public}. */
  public String qualifiedName() {
    return lookupName.replace('\0', '.');
  }

  /** Starts a definition that is the same so far. */
  public Builder toBuilder() {
    Builder builder = builder(schema, name).columns(allColumns).primaryKey(primaryKey);
    builder.primaryKeyName = primaryIndex.name();
    positions.forEach((column, position) -> builder.number(column, numbers[position]));
    return builder;
  }

  /** The name of its schema. */
  public String schema() {
    return schema;
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** The columns, in order. Those of the primary key refuse NULL. */
  public List<Column<?>> columns() {
    return columns;
  }

  /** The {@linkplain Column#hidden hidden} columns, whose positions follow those of the others. */
  public List<Column<?>> hiddenColumns() {
    return allColumns.subList(columns.size(), allColumns.size());
  }

  /** The columns and then the hidden ones. */
  public List<Column<?>> allColumns() {
    return allColumns;
  }

  /**
   * The number of the column at a position. In a definition that a transaction has returned, it
   * stays through every change, and no other column ever has it. It is negative if that is hidden.
   */
  public int number(int position) {
    return numbers[position];
  }

  /** The column that has a {@linkplain #number number}, unless it has been dropped. */
  public Optional<Column<?>> numbered(int number) {
    for (int position = 0; position < numbers.length; position++) {
      if (numbers[position] == number) {
        return Optional.of(allColumns.get(position));
      }
    }
    return Optional.empty();
  }

  /** The columns of the primary key; none if rows are kept in the order of their insertion. */
  public List<Column<?>> primaryKey() {
    return primaryKey;
  }

  /** The index, at first named {@code TABLE_pkey}, that holds the rows themselves. */
  public Index primaryIndex() {
    return primaryIndex;
  }

  /** The column of this name, if there is one. */
  public Optional<Column<?>> findColumn(String column) {
    return Optional.ofNullable(positions.get(column)).map(allColumns::get);
  }

  /** The column of this name. Fails with {@link SqlState#UNKNOWN_COLUMN}. */
  public Column<?> column(String column) {
    return allColumns.get(position(column));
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
    Type actual = allColumns.get(position).type();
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
            && lookupName.equals(that.lookupName)
            && allColumns.equals(that.allColumns)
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
    private String schema = PUBLIC;
    private String name = "";
    private @Nullable String primaryKeyName;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Column<?>> columns = new ArrayList<>();
    private List<Column<?>> primaryKey = List.of();

    private Builder() {}

    /** Changes the schema and the name. */
    public Builder named(String newSchema, String newName) {
      schema = Names.check("a schema", newSchema);
      name = Names.check("a table", newName);
      return this;
    }

    /** Names the {@linkplain Table#primaryIndex primary index}. */
    public Builder primaryKeyName(String index) {
      primaryKeyName = Names.check("an index", index);
      return this;
    }

    /** Gives a column its {@linkplain Table#number number}. Creating the table numbers all anew. */
    public Builder number(String column, int number) {
      numbers.put(column, number);
      return this;
    }

    /** Puts a column in the place of the one of this name, also in the primary key. */
    public Builder replace(String column, Column<?> replacement) {
      UnaryOperator<Column<?>> swap = old -> old.name().equals(column) ? replacement : old;
      columns.replaceAll(swap);
      primaryKey = primaryKey.stream().map(swap).toList();
      Integer number = numbers.remove(column);
      return number == null ? this : number(replacement.name(), number);
    }

    /** Removes a column. */
    public Builder without(String column) {
      columns.removeIf(old -> old.name().equals(column));
      return this;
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
      return new Table(this);
    }
  }
}
