package dev.belfry.spi.codec;

import dev.belfry.api.Index;
import dev.belfry.spi.index.LeafCursor;
import java.util.Arrays;

/**
 * A secondary index as a tree. A key is the index's columns followed by the row's own key, so no
 * two are equal. A value holds the included columns, and the float8 and numeric columns of the key
 * as they were written. A key over the store's limit fails with
 * {@link dev.belfry.api.SqlState#LIMIT_EXCEEDED}. Immutable, and costly enough to make once per
 * definition.
 */
public final class IndexLayout extends EntryLayout {
  private final TableLayout rows;
  private final int ownParts;

  /** The position of the column that a partial index's rows have true; else negative. */
  private final int conditionPosition;

  private IndexLayout(Index index, TableLayout rows) {
    super(index, null);
    this.rows = rows;
    ownParts = index.keys().size();
    conditionPosition = index.condition().map(index.table()::position).orElse(-1);
  }

  /** The layout of a secondary index. It stays valid when its table gains columns. */
  public static IndexLayout of(Index index) {
    return of(index, TableLayout.of(index.table()));
  }

  /** The same over a table whose columns have changed. */
  public static IndexLayout of(Index index, TableLayout rows) {
    if (index.isPrimary()) {
      throw new IllegalArgumentException(index + " is its table's own tree");
    }
    return new IndexLayout(index, rows);
  }

  /** Whether a row has an entry, as each has unless the index is partial. */
  public boolean holds(StoredRow row) {
    return conditionPosition < 0
        ? !index().isPartial()
        : Boolean.TRUE.equals(row.get(conditionPosition));
  }

  /** The same for a row of a leaf of the table. */
  public boolean holds(LeafCursor leaf, int entry) {
    return conditionPosition < 0
        ? !index().isPartial()
        : holds(new StoredRow(rows, leaf.key(entry), leaf.value(entry)));
  }

  /** The key of a row's entry. */
  public byte[] key(StoredRow row) {
    EntryBuffer out = new EntryBuffer();
    writeKey(row.key(), row.key().length, row.value(), 0, out);
    return out.key();
  }

  /** The value of a row's entry. */
  public byte[] value(StoredRow row) {
    if (format.positions.length == 0) {
      return Slice.NO_BYTES;
    }
    EntryBuffer out = new EntryBuffer();
    writeColumns(row.key(), row.value(), 0, out);
    return out.value();
  }

  /** Replaces a buffer's contents with the entry for a row of a leaf of the table. */
  public void fill(LeafCursor leaf, int entry, EntryBuffer out) {
    int shared = leaf.prefixLength();
    int keyLength = shared + leaf.suffixLength(entry);
    byte[] key = out.sourceKey(keyLength);
    byte[] bytes = leaf.bytes();
    System.arraycopy(bytes, leaf.prefixOffset(), key, 0, shared);
    System.arraycopy(bytes, leaf.suffixOffset(entry), key, shared, keyLength - shared);
    int valueOffset = leaf.valueOffset(entry);
    if (valueOffset < 0) {
      fill(key, keyLength, leaf.value(entry), 0, out);
    } else {
      fill(key, keyLength, bytes, valueOffset, out);
    }
  }

  /** Replaces a buffer's contents with the entry for the row in another buffer. */
  public void fill(EntryBuffer row, EntryBuffer out) {
    fill(row.bytes, row.keyLength(), row.bytes, row.keyLength(), out);
  }

  /**
   * The length of the index's own columns in the key at {@code offset}, which no two entries of a
   * unique index share; -1 if one of them is a NULL that equals no other.
   */
  public int uniquePrefixLength(byte[] key, int offset) {
    int at = offset;
    for (int part = 0; part < ownParts; part++) {
      if (keyParts[part].isNull(key, at) && !index().areNullsEqual()) {
        return -1;
      }
      at = keyParts[part].end(key, at, key.length);
    }
    return at - offset;
  }

  /** Where the row's own key starts in an entry's key. */
  public int primaryKeyOffset(byte[] indexKey) {
    int at = 0;
    for (int part = 0; part < ownParts; part++) {
      at = keyParts[part].end(indexKey, at, indexKey.length);
    }
    return at;
  }

  /** The key, in the table's tree, of an entry's row. */
  public byte[] primaryKey(byte[] indexKey) {
    return Arrays.copyOfRange(indexKey, primaryKeyOffset(indexKey), indexKey.length);
  }

  private void fill(byte[] key, int keyLength, byte[] value, int valueOffset, EntryBuffer out) {
    out.clear();
    writeKey(key, keyLength, value, valueOffset, out);
    writeColumns(key, value, valueOffset, out);
  }

  private void writeKey(byte[] key, int keyLength, byte[] value, int valueOffset, EntryBuffer out) {
    for (int part = 0; part < ownParts; part++) {
      if (rows.field(keyPositions[part]).read(key, value, valueOffset, out.slice)) {
        keyParts[part].write(out.slice, out);
      } else {
        keyParts[part].writeNull(out);
      }
    }
    out.append(key, 0, keyLength);
    endKey(out);
  }

  private void writeColumns(byte[] key, byte[] value, int valueOffset, EntryBuffer out) {
    format.start(out);
    for (int position : format.positions) {
      if (rows.field(position).read(key, value, valueOffset, out.slice)) {
        writeValue(position, out.slice, out);
      } else {
        format.writeNull(position, out);
      }
    }
  }
}
