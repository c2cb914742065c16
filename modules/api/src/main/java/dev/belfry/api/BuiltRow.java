package dev.belfry.api;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row that an application has put together. */
final class BuiltRow implements Row {
  static final Object UNSET = new Object();

  private final Table table;
  private final @Nullable Object[] values;

  BuiltRow(Table table, @Nullable Object[] values) {
    this.table = table;
    this.values = values;
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public @Nullable Object get(int position) {
    Object value = values[position];
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    return value == UNSET ? null : value;
  }

  @Override
  public boolean isSet(int position) {
    return values[position] != UNSET;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BuiltRow that
        && table.equals(that.table)
        && Arrays.deepEquals(values, that.values);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values);
  }

  @Override
  public String toString() {
    return table.name()
        + Arrays.deepToString(Arrays.stream(values)
            .map(value -> value == UNSET ? "default" : value)
            .toArray());
  }
}
