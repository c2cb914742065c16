package dev.belfry.api;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An index's definition, and the handle by which scans refer to it. An index is found by its name,
 * which no other index or table of its schema has. Immutable. Defining one fails with
 * {@link SqlState#INVALID_NAME}, {@link SqlState#UNKNOWN_COLUMN}, {@link SqlState#TYPE_MISMATCH},
 * {@link SqlState#INVALID_DEFINITION} if it has no key or, for too many columns,
 * {@link SqlState#LIMIT_EXCEEDED}.
 */
public final class Index {
  /** The most columns in an index, keys and included ones together. */
  public static final int MAX_COLUMNS = 32;

  private final String name;
  private final Table table;
  private final List<SortKey> keys;
  private final List<Column<?>> included;
  private final boolean unique;
  private final boolean primary;
  private final boolean nullsEqual;
  private final boolean partial;
  private final @Nullable Column<?> condition;

  private Index(Builder given, boolean primary) {
    this.name = given.name;
    this.table = given.table;
    this.keys = List.copyOf(given.keys);
    this.included = List.copyOf(given.included);
    this.unique = given.unique;
    this.primary = primary;
    this.nullsEqual = given.nullsEqual;
    this.partial = given.partial;
    this.condition = given.condition;
    if (keys.size() + included.size() > MAX_COLUMNS) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "index \"%s\" has %d columns; the limit is %d"
              .formatted(name, keys.size() + included.size(), MAX_COLUMNS));
    }
  }

  static Index primary(String name, Table table, List<Column<?>> key) {
    Builder primary = new Builder(name, table).unique();
    key.forEach(column -> primary.keys.add(column.asc()));
    return new Index(primary, true);
  }

  /** Starts a definition. The name has 1 to 255 bytes and is case-sensitive. */
  public static Builder builder(String name, Table table) {
    return new Builder(Names.check("an index", name), table);
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** The {@linkplain Table#lookupName(String, String) name by which it is found}. */
  public String lookupName() {
    return Table.lookupName(table.schema(), name);
  }

  /** The table that it indexes. */
  public Table table() {
    return table;
  }

  /** The key columns, in order. Rows with equal keys follow the order of the primary key. */
  public List<SortKey> keys() {
    return keys;
  }

  /** The further columns that it stores, so that a scan need not visit the table for them. */
  public List<Column<?>> included() {
    return included;
  }

  /** Whether it refuses two rows with equal keys. See {@link #areNullsEqual}. */
  public boolean isUnique() {
    return unique;
  }

  /**
   * Whether two NULLs count as equal for its uniqueness. Usually a key with one equals no other.
   */
  public boolean areNullsEqual() {
    return nullsEqual;
  }

  /** Whether it holds, and a scan of it gives, only the rows that meet its {@link #condition}. */
  public boolean isPartial() {
    return partial;
  }

  /**
   * The boolean column that is true in the rows of a partial index. Without one that holds no row.
   */
  public Optional<Column<?>> condition() {
    return Optional.ofNullable(condition);
  }

  /**
   * Starts another definition that is the same but for its name and table, and has no columns yet.
   */
  public Builder likeThis(String otherName, Table otherTable) {
    Builder like = builder(otherName, otherTable);
    like.unique = unique;
    like.nullsEqual = nullsEqual;
    like.partial = partial;
    return like;
  }

  /** Whether this is its table's {@linkplain Table#primaryIndex primary index}. */
  public boolean isPrimary() {
    return primary;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Index that
        && name.equals(that.name)
        && table.lookupName().equals(that.table.lookupName())
        && keys.equals(that.keys)
        && included.equals(that.included)
        && unique == that.unique
        && nullsEqual == that.nullsEqual
        && partial == that.partial
        && Objects.equals(condition, that.condition)
        && primary == that.primary;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name
        + " on "
        + table.name()
        + keys.stream().map(SortKey::toString).collect(joining(", ", " (", ")"))
        + (included.stream().allMatch(Column::isHidden)
            ? ""
            : included.stream()
                .filter(column -> !column.isHidden())
                .map(Column::name)
                .collect(joining(", ", " include (", ")")))
        + (condition == null ? "" : " where " + condition.name());
  }

  /** Collects an index's definition. For one thread. */
  public static final class Builder {
    private final String name;
    private final Table table;
    private final List<SortKey> keys = new ArrayList<>();
    private final List<Column<?>> included = new ArrayList<>();
    private boolean unique;
    private boolean nullsEqual;
    private boolean partial;
    private @Nullable Column<?> condition;

    private Builder(String name, Table table) {
      this.name = name;
      this.table = table;
    }

    /** Appends key columns. Fails on one that the table lacks. */
    public Builder key(SortKey... more) {
      for (SortKey key : more) {
        keys.add(new SortKey(own(key.column()), key.isDescending(), key.isNullsFirst()));
      }
      return this;
    }

    /** Appends included columns. Fails on one that the table lacks. */
    public Builder include(Column<?>... more) {
      for (Column<?> column : more) {
        included.add(own(column));
      }
      return this;
    }

    /** Makes the index unique. */
    public Builder unique() {
      unique = true;
      return this;
    }

    /** Has two NULLs count as equal keys. */
    public Builder nullsEqual() {
      nullsEqual = true;
      return this;
    }

    /** Has it hold only the rows in which a boolean column is true. */
    public Builder where(Column<?> flag) {
      condition = own(Column.bool(flag.name()));
      partial = true;
      return this;
    }

    /** Has it hold no row, so that it is just a name. It then needs no key. */
    public Builder withoutRows() {
      condition = null;
      partial = true;
      return this;
    }

    /** The definition. Fails if it has no key. */
    public Index build() {
      if (keys.isEmpty() && !(partial && condition == null)) {
        throw new BelfryException(
            SqlState.INVALID_DEFINITION, "index \"%s\" needs a key column".formatted(name));
      }
      return new Index(this, false);
    }

    private Column<?> own(Column<?> column) {
      return table.allColumns().get(table.position(column));
    }
  }
}
