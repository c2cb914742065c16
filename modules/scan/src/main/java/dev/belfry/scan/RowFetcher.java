package dev.belfry.scan;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;

/** Fetches from the table the rows of a secondary index's entries. For one thread at a time. */
final class RowFetcher {
  private final IndexLayout index;
  private final LeafCursor leaf;
  private Entries rows;
  /** Kept from batch to batch, since most tables' keys all have one length. */
  private byte[][] keys = {};

  private long lookups;

  RowFetcher(IndexLayout index, Tree table) {
    this.index = index;
    leaf = table.cursor();
    rows = new Entries(table);
  }

  static BelfryException missingRow(IndexLayout index, byte[] indexKey) {
    return new BelfryException(
        SqlState.DATA_CORRUPTED,
        "index \"%s\" has an entry %s whose row is not in table \"%s\"; drop and recreate the index"
            .formatted(
                index.index().name(), index.describeKey(indexKey), index.table().name()));
  }

  /** Copies of the rows, in the entries' order, until the next call. */
  Entries fetch(Entries entries) {
    int count = entries.count();
    if (keys.length < count) {
      keys = new byte[2 * count][];
    }
    for (int i = 0; i < count; i++) {
      byte[] indexKey = entries.loadKey(i);
      int start = index.primaryKeyOffset(indexKey);
      int length = entries.keyLength(i) - start;
      if (keys[i] == null || keys[i].length != length) {
        keys[i] = new byte[length];
      }
      System.arraycopy(indexKey, start, keys[i], 0, length);
    }
    rows.clear();
    try (leaf) {
      leaf.findAll(keys, 0, count, entry -> rows.add(leaf, entry));
    }
    if (rows.count() < count) {
      throw missingRow(index, entries.key(firstMissing()));
    }
    lookups += count;
    return rows;
  }

  /** Gives up the batch that it has been filling, for another. */
  void replaceBatch(Entries spare) {
    rows = spare;
  }

  long lookups() {
    return lookups;
  }

  private int firstMissing() {
    int entry = 0;
    while (entry < rows.count() && Arrays.equals(rows.key(entry), keys[entry])) {
      entry++;
    }
    return entry;
  }
}
