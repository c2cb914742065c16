package dev.belfry.api;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One row's values. Immutable, and valid for good, also after its transaction has ended. Rows read
 * from a table are equal if they are the same row with the same contents.
 */
@ProviderType
public interface Row {
  /** The definition that its columns follow. */
  Table table();

  /** The value at a column's position; null for NULL, and for a column that was not set. */
  @Nullable
  Object get(int position);

  /** A column's value; null for NULL. Fails unless the table has one of that name and type. */
  @SuppressWarnings("unchecked") // position() has checked the type
  default <T> @Nullable T get(Column<T> column) {
    return (T) get(table().position(column));
  }

  /**
   * The integer at a column's position, without boxing; 0 for NULL. Fails with
   * {@link SqlState#TYPE_MISMATCH} for a column of another type.
   */
  default long getLong(int position) {
    Column<?> column = table().allColumns().get(position);
    Type type = column.type();
    if (!type.isInteger()) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH,
          "column \"%s\" is of type %s, not an integer".formatted(column.name(), type));
    }
    return get(position) instanceof Number number ? number.longValue() : 0;
  }

  /** False for a column that a new row leaves to its default. */
  default boolean isSet(int position) {
    return true;
  }

  /**
   * Where it is stored. Fails with {@link SqlState#WRONG_STATE} unless it was read from its table.
   */
  default RowAddress address() {
    throw new BelfryException(SqlState.WRONG_STATE, "the row has not been stored");
  }

  /** About how much heap it takes. A row that was read from a table tells without decoding. */
  default long heapBytes() {
    return BuiltRow.heapBytesOf(this);
  }

  /** Starts a changed copy. */
  default Builder toBuilder() {
    Builder copy = table().row();
    for (int position = 0; position < copy.values.length; position++) {
      if (isSet(position)) {
        copy.values[position] = get(position);
      }
    }
    return copy;
  }

  /** Collects a row's values, and may build many rows. For one thread. */
  final class Builder {
    private final Table table;
    private final @Nullable Object[] values;

    Builder(Table table) {
      this.table = table;
      values = new Object[table.allColumns().size()];
      Arrays.fill(values, BuiltRow.UNSET);
    }

    /** Sets a column; null is NULL. Fails as {@link Column#fit} does. */
    public <T> Builder set(Column<T> column, @Nullable T value) {
      return set(table.position(column), value);
    }

    /** Sets the column at a position; null is NULL. Fails as {@link Column#fit} does. */
    public Builder set(int position, @Nullable Object value) {
      values[position] = value == null ? null : table.allColumns().get(position).fit(value);
      return this;
    }

    /** Leaves the column at a position to its default. */
    public Builder setDefault(int position) {
      values[position] = BuiltRow.UNSET;
      return this;
    }

    /** The row. */
    public Row build() {
      return new BuiltRow(table, values.clone());
    }
  }
}
