package dev.belfry.engine.transaction;

import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Store;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.Keys;
import dev.belfry.storage.sort.Sorter;
import dev.belfry.storage.sort.TreeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a table's rows in key order. For as long as they arrive in that order, they go straight into
 * a tree and are never sorted.
 */
final class RowSorter implements AutoCloseable {
  final Sorter unordered;

  private final byte[] lastKey = new byte[Store.MAX_KEY_BYTES];
  private int lastKeyLength;
  private BulkTree.@Nullable Builder ordered;
  private @Nullable BulkTree firstRows;

  /** Building as rows come gains nothing if the result is to be merged with others, or is small. */
  RowSorter(Workspace workspace, boolean buildsAsRowsCome) {
    unordered = workspace.newSorter();
    ordered = buildsAsRowsCome ? workspace.newTree() : null;
  }

  void add(EntryBuffer row) {
    add(row.bytes(), row.keyLength(), row.valueLength());
  }

  void add(StoredRow row) {
    byte[] entry = Arrays.copyOf(row.key(), row.key().length + row.value().length);
    System.arraycopy(row.value(), 0, entry, row.key().length, row.value().length);
    add(entry, row.key().length, row.value().length);
  }

  private void add(byte[] entry, int keyLength, int valueLength) {
    if (ordered != null
        && unordered.count() == 0
        && Keys.compare(entry, 0, keyLength, lastKey, 0, lastKeyLength) > 0) {
      ordered.add(entry, 0, keyLength, valueLength);
      System.arraycopy(entry, 0, lastKey, 0, keyLength);
      lastKeyLength = keyLength;
    } else {
      unordered.add(entry, 0, keyLength, valueLength);
    }
  }

  /** The tree of all the rows, which the caller closes; null unless it was built as they came. */
  @Nullable
  BulkTree finishIfInOrder() {
    return ordered != null && unordered.count() == 0 ? ordered.finish() : null;
  }

  /** Otherwise, sources that together give the rows. */
  List<EntrySource> sources() {
    List<EntrySource> sources = new ArrayList<>(List.of(unordered.sorted()));
    if (ordered != null) {
      firstRows = ordered.finish();
      sources.add(new TreeSource(firstRows.tree()));
    }
    return sources;
  }

  /** May be called again. */
  @Override
  public void close() {
    try (unordered;
        BulkTree built = firstRows;
        BulkTree.Builder builder = ordered) {
      firstRows = null;
      ordered = null;
    }
  }
}
