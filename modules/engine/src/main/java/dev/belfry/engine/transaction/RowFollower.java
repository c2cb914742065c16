package dev.belfry.engine.transaction;

import static dev.belfry.spi.codec.TableLayout.commitNumber;

import dev.belfry.api.BelfryException;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.engine.transaction.KeyHistory.Departure;
import dev.belfry.engine.transaction.StagedTree.Kind;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.storage.stage.Change;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of rows whose primary keys change. It finds a row that others have moved since it was
 * read, and leaves the trail by which others find those that its own transaction moves.
 */
final class RowFollower {
  private static final byte[] GONE = {};

  private final Workspace workspace;
  private final KeyGuard keys;

  RowFollower(Workspace workspace, KeyGuard keys) {
    this.workspace = workspace;
    this.keys = keys;
  }

  /**
   * Locks the newest state of a row, wherever it is now; null if it is gone or was skipped. A row
   * that was not read from the table stands for whichever has its key.
   */
  @Nullable
  StoredRow lock(TableEntry table, Row row, LockMode mode, LockWait wait) {
    byte[] key = RowEncoder.keyOf(table, row);
    workspace.noteRead(table, key);
    long seenAt = row instanceof StoredRow read && read.table().lookupName().equals(table.key())
        ? commitNumber(read.value())
        : RowEncoder.UNCOMMITTED;
    while (true) {
      long mark = workspace.locker.mark();
      if (!keys.lockRow(table, key, mode, wait)) {
        return null;
      }
      StoredRow newest = keys.newest(table, key);
      StoredRow seen = mode == LockMode.KEY_SHARE ? keys.inSnapshot(table, key) : null;
      if (seen != null && newest != null && KeyGuard.haveSameKeys(table, seen, newest)) {
        return seen; // all that this lock promises is as true of the snapshot's row
      }
      keys.checkUnchanged(table, key, newest);
      boolean unchanged = newest != null && commitNumber(newest.value()) == seenAt;
      Departure departure = unchanged ? null : departureAfter(seenAt, table, key);
      if (departure == null && newest != null) {
        return newest;
      }
      workspace.locker.releaseTo(mark);
      if (departure == null || departure.newKey().length == 0) {
        checkNotMovedElsewhere(seenAt, table, key);
        return null;
      }
      key = departure.newKey();
      seenAt = departure.commitNumber();
    }
  }

  /** Notes that the row at {@code key} moves to {@code newKey}, or with null that it is deleted. */
  void noteDeparture(TableEntry table, byte[] key, byte @Nullable [] newKey) {
    if (table.layout().hasRowId()) {
      return; // a row id never changes, and is never used again
    }
    StagedTree departures = StagedTree.of(Kind.DEPARTURES, table.treeId());
    StagedTree arrivals = StagedTree.of(Kind.ARRIVALS, table.treeId());
    byte[] origin = workspace.stage.get(arrivals, key);
    if (origin != null) {
      workspace.stage.add(arrivals, new Change(key, null));
    } else if (workspace.stage.get(departures, key) == null) {
      origin = key;
    } else {
      return; // the committed row has left before, so this one is the transaction's own
    }
    workspace.stage.add(departures, new Change(origin, newKey == null ? GONE : newKey));
    if (newKey != null) {
      workspace.stage.add(arrivals, new Change(newKey, origin));
    }
  }

  /** Such moves have a trail of their own, under the negated id of the table's tree. */
  void noteMoveElsewhere(TableEntry table, byte[] key) {
    workspace.stage.add(StagedTree.of(Kind.DEPARTURES, -table.treeId()), new Change(key, GONE));
  }

  private void checkNotMovedElsewhere(long seenAt, TableEntry table, byte[] key) {
    KeyHistory.Watch history = workspace.keyHistory();
    if (history != null && history.departureAfter(seenAt, -table.treeId(), key) != null) {
      throw new BelfryException(
          SqlState.SERIALIZATION_FAILURE,
          Locker.describe(table.layout(), key)
              + " has been moved to another partition. Roll back, then retry.");
    }
  }

  private @Nullable Departure departureAfter(long seenAt, TableEntry table, byte[] key) {
    KeyHistory.Watch history = workspace.keyHistory();
    if (history == null || table.layout().hasRowId()) {
      return null;
    }
    Departure departure = history.departureAfter(seenAt, table.treeId(), key);
    if (history.hasGapAfter(Math.max(seenAt, workspace.readingSince()), table.treeId())) {
      throw new BelfryException(
          SqlState.SERIALIZATION_FAILURE,
          ("%s has changed, and more of that table's keys were deleted or changed since it was read"
                  + " than %s has room for. Roll back, then retry.")
              .formatted(Locker.describe(table.layout(), key), TransactionMemory.LIMIT.key()));
    }
    return departure;
  }
}
