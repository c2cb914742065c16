package dev.belfry.engine.scan;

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
  private byte[] key = Cut.BOTTOM;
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
    rows.clear();
    try (leaf) {
      for (int i = 0; i < entries.count(); i++) {
        byte[] indexKey = entries.loadKey(i);
        int start = index.primaryKeyOffset(indexKey);
        int length = entries.keyLength(i) - start;
        if (key.length < length) {
          key = new byte[2 * length];
        }
        System.arraycopy(indexKey, start, key, 0, length);
        if (i == 0 || leaf.locate(key, length) != 0) {
          leaf.seek(key, length);
        }
        int slot = leaf.lowerBound(key, length, 0, leaf.count());
        if (slot == leaf.count()) {
          throw missingRow(index, indexKey);
        }
        rows.add(leaf, slot);
        if (!Arrays.equals(rows.loadKey(i), 0, rows.keyLength(i), key, 0, length)) {
          throw missingRow(index, indexKey);
        }
      }
    }
    lookups += entries.count();
    return rows;
  }

  /** Gives up the batch that it has been filling, for another. */
  void replaceBatch(Entries spare) {
    rows = spare;
  }

  long lookups() {
    return lookups;
  }
}
