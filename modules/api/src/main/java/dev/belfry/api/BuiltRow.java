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

  /** An object's header with a reference to it, and two bytes for each character of a text. */
  static long heapBytesOf(Row row) {
    long bytes = 48;
    for (int position = 0; position < row.table().columns().size(); position++) {
      Object value = row.get(position);
      bytes += 32;
      bytes += value instanceof String text ? 2L * text.length() : 0;
      bytes += value instanceof byte[] array ? array.length : 0;
    }
    return bytes;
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
