package dev.belfry.spi.codec;

import dev.belfry.api.Row;
import dev.belfry.api.RowAddress;
import dev.belfry.api.Table;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A row as its table's tree holds it, decoded column by column as it is read. It shares the arrays
 * that it is given, in which nothing but the commit number may change afterwards.
 */
public final class StoredRow implements Row {
  private final TableLayout layout;
  private final byte[] key;
  private final byte[] value;

  /** The row in an entry of the table's tree. */
  public StoredRow(TableLayout layout, byte[] key, byte[] value) {
    this.layout = layout;
    this.key = key;
    this.value = value;
  }

  /** The layout that decodes it. */
  public TableLayout layout() {
    return layout;
  }

  /** The entry's key, not a copy. */
  public byte[] key() {
    return key;
  }

  /** The entry's value, not a copy. */
  public byte[] value() {
    return value;
  }

  /** The key after a byte of 1, so that its leading zeros count. */
  @Override
  public RowAddress address() {
    return new RowAddress(new BigInteger(1, key).setBit(Byte.SIZE * key.length));
  }

  /** The key of a row with this address, if there can be one. */
  public static byte[] keyAt(RowAddress address) {
    byte[] bytes = address.number().toByteArray();
    return bytes[0] == 1 ? Arrays.copyOfRange(bytes, 1, bytes.length) : new byte[0];
  }

  @Override
  public Table table() {
    return layout.table();
  }

  @Override
  public @Nullable Object get(int position) {
    return layout.decode(key, value, position);
  }

  @Override
  public long getLong(int position) {
    Field field = layout.field(position);
    return field.isIntegerIn(value) ? field.word(value) : Row.super.getLong(position);
  }

  @Override
  public long heapBytes() {
    return 64L + key.length + value.length; // with its own header and the two arrays'
  }

  @Override
  public boolean equals(@Nullable Object other) {
    int afterStamp = ValueFormat.COLUMN_COUNT;
    return other instanceof StoredRow that
        && table().lookupName().equals(that.table().lookupName())
        && Arrays.equals(key, that.key)
        && Arrays.equals(
            value, afterStamp, value.length, that.value, afterStamp, that.value.length);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(key);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", table().name() + "(", ")");
    for (int position = 0; position < table().columns().size(); position++) {
      Object column = get(position);
      text.add(table().columns().get(position).name()
          + "="
          + (column instanceof byte[] bytes ? "\\x" + HexFormat.of().formatHex(bytes) : column));
    }
    return text.toString();
  }
}
