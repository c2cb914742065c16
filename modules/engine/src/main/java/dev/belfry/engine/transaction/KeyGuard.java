package dev.belfry.engine.transaction;

import static dev.belfry.engine.lock.LockMode.EXCLUSIVE;
import static dev.belfry.engine.lock.LockMode.NO_KEY_EXCLUSIVE;

import dev.belfry.api.BelfryException;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.storage.commit.Version;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Locks a primary or unique key and then tells which row has it, so that the answer stays true. */
final class KeyGuard {
  private final Workspace workspace;

  KeyGuard(Workspace workspace) {
    this.workspace = workspace;
  }

  /** False if another transaction holds the key and {@code wait} says to skip it. */
  boolean lockRow(TableEntry table, byte[] key, LockMode mode, LockWait wait) {
    return workspace.stage.pending().redefines(table.key())
        || workspace.locker.lockKey(table.treeId(), table.layout(), key, mode, wait);
  }

  void lockUnique(TableEntry table, IndexEntry index, byte[] uniqueKey) {
    if (!workspace.stage.pending().redefines(table.key())) {
      workspace.locker.lockKey(index.treeId(), index.layout(), uniqueKey, EXCLUSIVE, LockWait.WAIT);
    }
  }

  /**
   * Locks a primary key that is free, or else returns the row that has it. That row need not be
   * locked, so there is no wait for a transaction that has only locked it.
   */
  @Nullable
  StoredRow claim(TableEntry table, byte[] key) {
    if (!lockRow(table, key, NO_KEY_EXCLUSIVE, LockWait.SKIP_LOCKED)) {
      workspace.locker.awaitChange(table.treeId(), table.layout(), key);
      StoredRow existing = newest(table, key);
      if (existing != null) {
        return existing;
      }
      lockRow(table, key, NO_KEY_EXCLUSIVE, LockWait.WAIT);
    }
    return newest(table, key);
  }

  /** Locks a unique index's key, and returns the newest row that has it. */
  @Nullable
  StoredRow claim(TableEntry table, IndexEntry index, byte[] uniqueKey) {
    lockUnique(table, index, uniqueKey);
    try (View newest = workspace.newest()) {
      byte[] entry = newest.entryWith(table, index, uniqueKey);
      return entry == null ? null : newest.row(table, index.layout().primaryKey(entry));
    }
  }

  @Nullable
  StoredRow newest(TableEntry table, byte[] key) {
    try (View newest = workspace.newest()) {
      return newest.row(table, key);
    }
  }

  /** Under REPEATABLE READ, the row that the transaction sees at a key; otherwise null. */
  @Nullable
  StoredRow inSnapshot(TableEntry table, byte[] key) {
    if (workspace.snapshot() == null) {
      return null;
    }
    try (View seen = workspace.view()) {
      return seen.row(table, key);
    }
  }

  /**
   * Under REPEATABLE READ, fails if a key's newest row is not the one that the transaction sees.
   */
  void checkUnchanged(TableEntry table, byte[] key, @Nullable StoredRow newest) {
    Version snapshot = workspace.snapshot();
    if (snapshot == null) {
      return;
    }
    long stamp = newest == null ? 0 : TableLayout.commitNumber(newest.value());
    // A bulk-built row has no stamp, and a rewritten one has the rewrite's, so contents must tell.
    boolean stampTells =
        stamp != 0 && !workspace.stage.pending().standIns().containsKey(table.treeId());
    boolean committedSince = stamp != RowEncoder.UNCOMMITTED && stamp > snapshot.commitNumber();
    boolean changed = stampTells ? committedSince : !Objects.equals(newest, inSnapshot(table, key));
    if (changed) {
      throw new BelfryException(
          SqlState.SERIALIZATION_FAILURE,
          Locker.describe(table.layout(), key)
              + " was changed by another transaction after this one's snapshot. Roll back, then"
              + " retry.");
    }
  }

  /** Whether two states of a row agree in its primary key and in its unique indexes. */
  static boolean haveSameKeys(TableEntry table, StoredRow one, StoredRow other) {
    for (IndexEntry index : table.indexes()) {
      if (index.index().isUnique() && !Arrays.equals(keyOf(index, one), keyOf(index, other))) {
        return false;
      }
    }
    return Arrays.equals(one.key(), other.key());
  }

  /** The key of a row's entry; null if there is no row, or the index does not hold it. */
  static byte @Nullable [] keyOf(IndexEntry index, @Nullable StoredRow row) {
    return row == null || !index.layout().holds(row) ? null : index.layout().key(row);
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
    return duplicate(layout, key, null);
  }

  static BelfryException duplicate(EntryLayout layout, byte[] key, @Nullable Row row) {
    String index = layout.index().name();
    String described = layout.describeKey(key, 0, row);
    return BelfryException.uniqueViolation(
            index,
            "duplicate key value violates unique constraint \"%s\": %s".formatted(index, described))
        .with(BelfryException.Field.DETAIL, "Key " + described + " already exists.")
        .with(BelfryException.Field.SCHEMA, layout.table().schema())
        .with(BelfryException.Field.TABLE, layout.table().name());
  }
}
