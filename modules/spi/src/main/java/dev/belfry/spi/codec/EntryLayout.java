package dev.belfry.spi.codec;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.CustomValue;
import dev.belfry.api.Index;
import dev.belfry.api.Row;
import dev.belfry.api.SortKey;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.spi.index.Store;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's columns lie in the entries of one of its trees. Every key ends with the primary
 * key, or with an int8 row id if the table has none. Immutable.
 */
public abstract sealed class EntryLayout permits TableLayout, IndexLayout {
  private static final int DESCRIBED_CHARS = 200;

  /** The forms of the key's columns, which a row id is not among. */
  final KeyPart[] keyParts;

  /** By key part, its column's position in the table. */
  final int[] keyPositions;

  final ValueFormat format;

  private final Index index;
  private final @Nullable Field[] fields;

  /** Only a table's own tree has {@code slots}. */
  EntryLayout(Index index, @Nullable RowSlots slots) {
    this.index = index;
    Table table = index.table();
    List<SortKey> keys = new ArrayList<>(index.keys());
    if (!index.isPrimary()) {
      keys.addAll(table.primaryIndex().keys());
    }
    keyParts = keys.stream().map(KeyPart::of).toArray(KeyPart[]::new);
    keyPositions = keys.stream().mapToInt(key -> table.position(key.column())).toArray();
    fields = new Field[table.allColumns().size()];
    int[] stored =
        IntStream.range(0, fields.length).filter(this::belongsInValue).toArray();
    format = new ValueFormat(table, stored, slots);
    for (int position = 0; position < fields.length; position++) {
      int part = format.place(position) >= 0 ? -1 : keyPartOf(position);
      if (part >= 0 || format.place(position) >= 0) {
        fields[position] =
            new Field(table.allColumns().get(position), position, keyParts, part, format);
      }
    }
  }

  /** The index whose tree this describes. */
  public final Index index() {
    return index;
  }

  /** The table. */
  public final Table table() {
    return index.table();
  }

  /** The columns in a key: the index's, then for a secondary index the primary key's. */
  public final int keyPartCount() {
    return keyParts.length;
  }

  /** The form of one of them. */
  public final KeyPart keyPart(int part) {
    return keyParts[part];
  }

  /** The position in the table of one of them. */
  public final int keyPosition(int part) {
    return keyPositions[part];
  }

  /** The first key part that holds the column at a position, or -1. */
  public final int keyPartOf(int position) {
    for (int part = 0; part < keyPositions.length; part++) {
      if (keyPositions[part] == position) {
        return part;
      }
    }
    return -1;
  }

  /** Whether the entries hold the column at a position. */
  public final boolean covers(int position) {
    return position < fields.length && fields[position] != null;
  }

  /** The reader of a column that this layout {@linkplain #covers covers}. */
  public final Field field(int position) {
    Field field = fields[position];
    if (field == null) {
      throw new IllegalArgumentException(index + " lacks column " + position);
    }
    return field;
  }

  /**
   * The index's columns in a key, as in {@code (region, cents)=(eu, 1250)}. The key may end after
   * those columns.
   */
  public final String describeKey(byte[] key) {
    return describeKey(key, 0);
  }

  /** The same, for a key that starts at {@code offset}. */
  public final String describeKey(byte[] key, int offset) {
    return describeKey(key, offset, null);
  }

  /** The same for the key of a row, which alone can tell the text of a custom value. */
  public final String describeKey(byte[] key, int offset, @Nullable Row row) {
    if (index.keys().isEmpty()) {
      return "(row id)=(" + Words.read(key, offset, Long.BYTES) + ")";
    }
    StringJoiner names = new StringJoiner(", ", "(", ")");
    StringJoiner values = new StringJoiner(", ", "(", ")");
    Slice slice = new Slice();
    int at = offset;
    for (int part = 0; part < index.keys().size(); part++) {
      names.add(index.keys().get(part).column().name());
      if (row != null && row.get(keyPositions[part]) instanceof CustomValue custom) {
        values.add(shortened(custom.toString()));
      } else {
        values.add(keyParts[part].read(key, at, slice) ? describe(keyParts[part], slice) : "null");
      }
      at = keyParts[part].end(key, at, key.length);
    }
    return names + "=" + values;
  }

  final void endKey(EntryBuffer out) {
    if (out.length > Store.MAX_KEY_BYTES) {
      throw tooLarge("key", out.length, Store.MAX_KEY_BYTES);
    }
    out.endKey();
  }

  /** Refuses a column that would take the value over the limit, before it is copied. */
  final void writeValue(int position, Slice plain, EntryBuffer out) {
    long size = (long) out.valueLength() + plain.length;
    if (size <= Store.MAX_VALUE_BYTES) {
      format.write(position, plain, out);
      size = out.valueLength();
    }
    if (size > Store.MAX_VALUE_BYTES - format.positions.length) { // each later NULL may take a byte
      throw tooLarge("row", size, Store.MAX_VALUE_BYTES - format.positions.length);
    }
  }

  private BelfryException tooLarge(String what, long size, int limit) {
    return new BelfryException(
        SqlState.LIMIT_EXCEEDED,
        "a %s of %d bytes is too large for index \"%s\" of table \"%s\"; the limit is %d bytes"
            .formatted(what, size, index.name(), table().name(), limit));
  }

  private boolean belongsInValue(int position) {
    int part = keyPartOf(position);
    if (part >= 0) {
      return keyParts[part].isLossy();
    }
    Column<?> column = table().allColumns().get(position);
    return index.isPrimary() || index.included().contains(column);
  }

  private static String describe(KeyPart part, Slice plain) {
    String text = part.type() == Type.BYTEA || part.type() == Type.CUSTOM
        ? "\\x" + HexFormat.of().formatHex(plain.toArray())
        : plain.decode(part.type()).toString();
    return shortened(text);
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= DESCRIBED_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, DESCRIBED_CHARS)) + "...";
  }
}
