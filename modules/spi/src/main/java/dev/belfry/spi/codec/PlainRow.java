package dev.belfry.spi.codec;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reusable row of plain forms, from which {@link TableLayout} makes an entry without an object
 * for any value. It checks nothing: give it only what each column can hold. For one thread at a
 * time.
 */
public final class PlainRow {
  private static final int FIRST_CAPACITY = 64;
  private static final byte UNSET = 0;
  private static final byte NULL = 1;
  private static final byte VALUE = 2;

  /** By position, the values of the columns that hold words. The others' are in slices. */
  final long[] words;

  private final Type[] types;
  private final boolean[] holdsWords;
  private final byte[] states;
  private final Slice[] values;

  /** A row of this table, with no column set. */
  public PlainRow(Table table) {
    types = table.allColumns().stream().map(Column::type).toArray(Type[]::new);
    words = new long[types.length];
    holdsWords = new boolean[types.length];
    states = new byte[types.length];
    values = new Slice[types.length];
    for (int position = 0; position < types.length; position++) {
      holdsWords[position] = Words.holds(types[position]);
      values[position] = new Slice();
      values[position].allocate(holdsWords[position] ? 0 : FIRST_CAPACITY);
    }
  }

  /** Unsets every column. */
  public void clear() {
    Arrays.fill(states, UNSET);
  }

  /** Whether a column has been set, if only to NULL. */
  public boolean isSet(int position) {
    return states[position] != UNSET;
  }

  /** Whether a column has been set to something other than NULL. */
  public boolean hasValue(int position) {
    return states[position] == VALUE;
  }

  /** Sets a column to a value of its type's class, or to NULL. A byte array is not copied. */
  public void set(int position, @Nullable Object value) {
    if (value != null && holdsWords[position]) {
      words[position] = Words.of(types[position], value);
    } else if (value != null) {
      values[position].encode(types[position], value);
    }
    states[position] = value == null ? NULL : VALUE;
  }

  /** Sets a column whose values are {@linkplain Words words}. */
  public void setWord(int position, long word) {
    words[position] = word;
    states[position] = VALUE;
  }

  /** Sets a text column to a copy of well-formed UTF-8. */
  public void setUtf8(int position, byte[] bytes, int offset, int length) {
    System.arraycopy(bytes, offset, values[position].allocate(length), 0, length);
    states[position] = VALUE;
  }

  /**
   * Sets columns to those at {@code sources} (or -1) of a stored row, whose key is at the start of
   * {@code entry} and directly followed by its value. They may point into that array.
   */
  public void read(TableLayout layout, byte[] entry, int keyLength, int[] sources) {
    for (int position = 0; position < sources.length; position++) {
      if (sources[position] < 0) {
        continue;
      }
      Slice plain = values[position];
      boolean found = layout.field(sources[position]).read(entry, entry, keyLength, plain);
      if (found && holdsWords[position]) {
        words[position] = plain.word();
      }
      states[position] = found ? VALUE : NULL;
    }
  }

  /** Appends a column's key form. */
  void writeKey(int position, KeyPart form, EntryBuffer out) {
    if (!hasValue(position)) {
      form.writeNull(out);
    } else if (holdsWords[position]) {
      form.writeWord(words[position], out);
    } else {
      form.write(values[position], out);
    }
  }

  /** The value of a column that does not hold words. */
  Slice slice(int position) {
    return values[position];
  }
}
