package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.StoredRow;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A stored row as one array, for work that keeps it outside the heap: the key's length (2), key and
 * value.
 */
public final class SavedRows {
  private SavedRows() {}

  public static byte[] save(Row row) {
    StoredRow stored = stored(row);
    return ByteBuffer.allocate(Character.BYTES + stored.key().length + stored.value().length)
        .putChar((char) stored.key().length)
        .put(stored.key())
        .put(stored.value())
        .array();
  }

  public static Row restore(TableEntry table, byte[] saved) {
    int keyEnd = Character.BYTES + ByteBuffer.wrap(saved).getChar();
    return new StoredRow(
        table.layout(),
        Arrays.copyOfRange(saved, Character.BYTES, keyEnd),
        Arrays.copyOfRange(saved, keyEnd, saved.length));
  }

  static StoredRow stored(Row row) {
    if (row instanceof StoredRow stored) {
      return stored;
    }
    throw new BelfryException(
        SqlState.INVALID_PARAMETER,
        "the row was not read from table \"%s\"".formatted(row.table().name()));
  }
}
