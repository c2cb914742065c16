package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.LockWait;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.commit.Version;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Locks a primary or unique key and then tells which row has it, so that the answer stays true. */
final class KeyGuard {
  private final Workspace workspace;

  KeyGuard(Workspace workspace) {
    this.workspace = workspace;
  }

  /** False if another transaction holds the key and {@code wait} says to skip it. */
  boolean lock(TableEntry table, long treeId, EntryLayout layout, byte[] key, LockWait wait) {
    return workspace.pending().redefines(table.name())
        || workspace.locker.lockKey(treeId, layout, key, wait);
  }

  /** Locks a primary key, and returns its newest row. */
  @Nullable
  StoredRow claim(TableEntry table, byte[] key) {
    lock(table, table.treeId(), table.layout(), key, LockWait.WAIT);
    return newest(table, key);
  }

  /** Locks a unique index's key, and returns the newest row that has it. */
  @Nullable
  StoredRow claim(TableEntry table, IndexEntry index, byte[] uniqueKey) {
    lock(table, index.treeId(), index.layout(), uniqueKey, LockWait.WAIT);
    try (View newest = workspace.newest()) {
      byte[] entry = firstKeyWithPrefix(newest.tree(index.treeId()), uniqueKey);
      return entry == null ? null : newest.row(table, index.layout().primaryKey(entry));
    }
  }

  @Nullable
  StoredRow newest(TableEntry table, byte[] key) {
    try (View newest = workspace.newest()) {
      return newest.row(table, key);
    }
  }

  /** Under REPEATABLE READ, fails if a key's newest row is not the one in the snapshot. */
  void checkUnchanged(TableEntry table, byte[] key, @Nullable StoredRow newest) {
    Version snapshot = workspace.snapshot();
    if (snapshot == null || workspace.pending().changesTo(table.treeId()).find(key) != null) {
      return;
    }
    boolean changed = newest == null
        ? snapshot.tree(table.treeId()).get(key) != null
        : TableLayout.commitNumber(newest.value()) > snapshot.commitNumber();
    if (changed) {
      throw new BelfryException(
          SqlState.SERIALIZATION_FAILURE,
          Locker.describe(table.layout(), key)
              + " was changed by another transaction after this one's snapshot. Roll back, then"
              + " retry.");
    }
  }

  /** The part of an index key that must be unique; null if nothing need be. */
  static byte @Nullable [] uniquePart(IndexEntry index, byte @Nullable [] key) {
    if (key == null || !index.index().isUnique()) {
      return null;
    }
    int length = index.layout().uniquePrefixLength(key, 0);
    return length < 0 ? null : Arrays.copyOf(key, length);
  }

  static BelfryException duplicate(EntryLayout layout, byte[] key) {
    String index = layout.index().name();
    return BelfryException.uniqueViolation(
        index, "duplicate key %s in unique index \"%s\"".formatted(layout.describeKey(key), index));
  }

  private static byte @Nullable [] firstKeyWithPrefix(Tree tree, byte[] prefix) {
    try (LeafCursor leaf = tree.cursor()) {
      leaf.seek(prefix, prefix.length);
      int entry = leaf.lowerBound(prefix, prefix.length, 0, leaf.count());
      for (; entry == leaf.count(); entry = 0) {
        if (!startsWith(leaf.highKey(), prefix)) {
          return null;
        }
        leaf.moveTo(leaf.nextLeafId());
      }
      byte[] key = leaf.key(entry);
      return startsWith(key, prefix) ? key : null;
    }
  }

  private static boolean startsWith(byte @Nullable [] key, byte[] prefix) {
    return key != null
        && key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }
}
