package dev.belfry.spi.codec;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * A table as the tree of its primary key. Arrays of values are by column position, and hold only
 * what {@link dev.belfry.api.Column#fit} has passed. A key or row over the store's limit fails with
 * {@link SqlState#LIMIT_EXCEEDED}. Immutable, and costly enough to make once per definition.
 */
public final class TableLayout extends EntryLayout {
  private final RowSlots slots;

  private TableLayout(Table table, RowSlots slots) {
    super(table.primaryIndex(), slots);
    this.slots = slots;
  }

  /** The layout of a table. It also reads rows written with fewer or more columns. */
  public static TableLayout of(Table table) {
    return of(table, RowSlots.of(table));
  }

  /** The layout of a table whose columns have changed. */
  public static TableLayout of(Table table, RowSlots slots) {
    return new TableLayout(table, slots);
  }

  /** The places of its columns. */
  public RowSlots slots() {
    return slots;
  }

  /** Sets the commit number in a row's value. */
  public static void stamp(byte[] value, long commitNumber) {
    stamp(value, 0, commitNumber);
  }

  /** Sets the commit number in a row's value that starts at {@code offset}. */
  public static void stamp(byte[] bytes, int offset, long commitNumber) {
    Words.LONG.set(bytes, offset + ValueFormat.COMMIT_NUMBER, commitNumber);
  }

  /** The commit number in a row's value; 0 until it is stamped. */
  public static long commitNumber(byte[] value) {
    return commitNumber(value, 0);
  }

  /** The commit number in a row's value that starts at {@code offset}. */
  public static long commitNumber(byte[] bytes, int offset) {
    return (long) Words.LONG.get(bytes, offset + ValueFormat.COMMIT_NUMBER);
  }

  /** Whether rows are keyed by a hidden row id, for lack of a primary key. */
  public boolean hasRowId() {
    return keyParts.length == 0;
  }

  /** A row's key. The row id counts only if the table {@linkplain #hasRowId has one}. */
  public byte[] key(@Nullable Object[] values, long rowId) {
    EntryBuffer out = new EntryBuffer();
    writeKey(values, rowId, out);
    return out.key();
  }

  /** The key with these values of the primary key's columns, in its order. */
  public byte[] keyOf(Object... keyValues) {
    if (keyValues.length != keyParts.length || hasRowId()) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "the primary key of table \"%s\" has %d columns, but %d values were given"
              .formatted(table().name(), keyParts.length, keyValues.length));
    }
    if (keyParts.length == 1 && isPlainWord(keyParts[0])) {
      byte[] key = new byte[keyParts[0].width()];
      Words.write(key, 0, key.length, Words.of(keyParts[0].type(), keyValues[0]));
      return key;
    }
    EntryBuffer out = new EntryBuffer();
    for (int part = 0; part < keyParts.length; part++) {
      keyParts[part].write(keyValues[part], out);
    }
    endKey(out);
    return out.key();
  }

  /** A row's value, not yet stamped. */
  public byte[] value(@Nullable Object[] values) {
    EntryBuffer out = new EntryBuffer();
    writeColumns(values, out);
    return out.value();
  }

  /** Replaces a buffer's contents with a row's key and unstamped value. */
  public void fill(@Nullable Object[] values, long rowId, EntryBuffer out) {
    out.clear();
    writeKey(values, rowId, out);
    writeColumns(values, out);
  }

  /** The same for a row of this table, in which a column that is not set counts as NULL. */
  public void fill(PlainRow row, long rowId, EntryBuffer out) {
    out.clear();
    writeRowId(rowId, out);
    for (int part = 0; part < keyParts.length; part++) {
      row.writeKey(keyPositions[part], keyParts[part], out);
    }
    endKey(out);
    format.start(out);
    format.writeWords(row, out);
    for (int position : format.slicePositions) {
      if (row.hasValue(position)) {
        writeValue(position, row.slice(position), out);
      } else {
        format.writeNull(position, out);
      }
    }
  }

  /** One column of a row; null for NULL. */
  public @Nullable Object decode(byte[] key, byte[] value, int column) {
    return field(column).get(key, value);
  }

  /** The row id in the key of a table that {@linkplain #hasRowId has one}. */
  public long rowId(byte[] key) {
    return Words.read(key, 0, Long.BYTES);
  }

  private void writeRowId(long rowId, EntryBuffer out) {
    if (hasRowId()) {
      int at = out.extend(Long.BYTES);
      Words.write(out.bytes, at, Long.BYTES, rowId);
    }
  }

  private void writeKey(@Nullable Object[] values, long rowId, EntryBuffer out) {
    writeRowId(rowId, out);
    for (int part = 0; part < keyParts.length; part++) {
      keyParts[part].write(values[keyPositions[part]], out);
    }
    endKey(out);
  }

  private void writeColumns(@Nullable Object[] values, EntryBuffer out) {
    format.start(out);
    for (int position : format.positions) {
      Object value = values[position];
      if (value == null) {
        format.writeNull(position, out);
      } else {
        out.slice.encode(field(position).column().type(), value);
        writeValue(position, out.slice, out);
      }
    }
  }

  private static boolean isPlainWord(KeyPart part) {
    return Words.holds(part.type()) && !part.isLossy();
  }
}
