package dev.belfry.sql.executor.spill;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by their keys, which are distinct, and keeps them in the order in which they came. A
 * search mostly reads one place of two arrays. For one thread at a time.
 */
public final class RowIndex {
  /** What it takes for a row, when it has just grown. */
  public static final int BYTES_PER_ROW = 40;

  /**
   * A row that finds no place so near its own goes to a map that stays quick even if all hashes are
   * alike.
   */
  private static final int MAX_PROBES = 16;

  private final RowKeys keys;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private final Map<HashedRow, @Nullable Object[]> crowded = new HashMap<>();
  private int[] hashes = new int[4];
  private @Nullable Object[] @Nullable [] places = new Object[4][];

  public RowIndex(RowKeys keys) {
    this.keys = keys;
  }

  public List<@Nullable Object[]> rows() {
    return rows;
  }

  /** The row with these keys, whose {@link RowKeys#hash} is given. */
  public @Nullable Object @Nullable [] find(@Nullable Object[] sought, int hash) {
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      int place = (hash + probe) & (hashes.length - 1);
      @Nullable Object[] row = places[place];
      if (row == null) {
        break;
      } else if (hashes[place] == hash && (keys.isDecidedBy(hash) || keys.equal(sought, row))) {
        return row;
      }
    }
    return crowded.isEmpty() ? null : crowded.get(new HashedRow(keys, sought));
  }

  /** It keeps the array, whose keys it must not have yet. */
  public void add(@Nullable Object[] row, int hash) {
    rows.add(row);
    if (2 * rows.size() > hashes.length) {
      grow();
    }
    put(row, hash);
  }

  private void grow() {
    int[] oldHashes = hashes;
    @Nullable Object[] @Nullable [] oldPlaces = places;
    hashes = new int[2 * oldHashes.length];
    places = new Object[hashes.length][];
    for (int place = 0; place < oldHashes.length; place++) {
      @Nullable Object[] row = oldPlaces[place];
      if (row != null) {
        put(row, oldHashes[place]);
      }
    }
  }

  private void put(@Nullable Object[] row, int hash) {
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      int place = (hash + probe) & (hashes.length - 1);
      if (places[place] == null) {
        places[place] = row;
        hashes[place] = hash;
        return;
      }
    }
    crowded.put(new HashedRow(keys, row), row);
  }
}
