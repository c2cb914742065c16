package dev.belfry.engine.transaction;

import static dev.belfry.engine.lock.LockMode.EXCLUSIVE;
import static dev.belfry.engine.lock.LockMode.NO_KEY_EXCLUSIVE;
import static dev.belfry.engine.lock.LockMode.NO_KEY_UPDATE;
import static dev.belfry.engine.lock.LockMode.UPDATE;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Cursor;
import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.feed.FeedWriter;
import dev.belfry.engine.lock.LockMode;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The row operations of {@link dev.belfry.api.WriteTransaction}. After a failure the caller goes
 * back to a {@linkplain Workspace#mark mark}.
 */
public final class RowWriter {
  private final Workspace workspace;
  private final RowEncoder encoder;
  private final KeyGuard keys;
  private final RowFollower follower;

  private record Outcome(boolean inserted, Row row, Row proposed) implements Insertion {}

  public RowWriter(Workspace workspace) {
    this.workspace = workspace;
    this.encoder = new RowEncoder(workspace);
    this.keys = new KeyGuard(workspace);
    this.follower = new RowFollower(workspace, keys);
  }

  public Row insert(Row row) {
    TableEntry table = writable(row.table());
    StoredRow fresh = encoder.encode(table, row);
    replace(table, null, fresh);
    return fresh;
  }

  /** With {@code lockExisting}, a row that stands in the way is returned locked. */
  public Insertion tryInsert(Row row, List<Index> arbiters, boolean lockExisting) {
    TableEntry table = writable(row.table());
    StoredRow fresh = encoder.encode(table, row);
    long mark = workspace.locker.mark();
    while (true) {
      StoredRow existing = findConflict(table, fresh, arbiters);
      if (existing == null) {
        replace(table, null, fresh);
        return new Outcome(true, fresh, fresh);
      }
      workspace.noteRead(table, existing.key());
      keys.checkUnchanged(table, existing.key(), existing);
      // The row's writer may need the unique key, so that is let go before waiting for the row.
      workspace.locker.releaseTo(mark);
      if (!lockExisting
          || existing.equals(lockNewest(table, existing, NO_KEY_UPDATE, LockWait.WAIT))) {
        return new Outcome(false, existing, fresh);
      }
    }
  }

  public Row upsert(Row row) {
    TableEntry table = writable(row.table());
    StoredRow fresh = encoder.encode(table, row);
    long unlocked = workspace.locker.mark();
    keys.lockRow(table, fresh.key(), NO_KEY_EXCLUSIVE, LockWait.WAIT);
    StoredRow old = keys.newest(table, fresh.key());
    if (old != null && KeyGuard.haveSameKeys(table, old, fresh)) {
      keys.checkUnchanged(table, fresh.key(), old);
      replace(table, old, fresh, true);
      return fresh;
    }
    if (old != null && !tryLockKeys(table, old)) {
      workspace.locker.releaseTo(unlocked);
      keys.lockRow(table, fresh.key(), EXCLUSIVE, LockWait.WAIT);
      old = keys.newest(table, fresh.key());
    }
    if (old != null) {
      keys.checkUnchanged(table, fresh.key(), old);
    }
    replace(table, old, fresh);
    return fresh;
  }

  public Optional<Row> update(Row row, UnaryOperator<Row> change) {
    TableEntry table = writable(row.table());
    long unlocked = workspace.locker.mark();
    StoredRow old = lockNewest(table, row, NO_KEY_EXCLUSIVE, LockWait.WAIT);
    if (old == null) {
      return Optional.empty();
    }
    long locked = workspace.locker.mark();
    StoredRow fresh = changed(table, old, change);
    if (KeyGuard.haveSameKeys(table, old, fresh)) {
      replace(table, old, fresh, true);
      return Optional.of(fresh);
    }
    boolean changeHasLocked = workspace.locker.mark() != locked;
    if (!tryLockKeys(table, old)) {
      if (!changeHasLocked) {
        workspace.locker.releaseTo(unlocked);
      }
      StoredRow newest = lockNewest(table, old, EXCLUSIVE, LockWait.WAIT);
      if (newest == null) {
        return Optional.empty();
      }
      fresh = newest.equals(old) ? fresh : changed(table, newest, change);
      old = newest;
    }
    replace(table, old, fresh);
    return Optional.of(fresh);
  }

  /**
   * Strengthens the lock of a row whose keys are to change. False if others share those. The caller
   * then lets go of the row before it waits for them, since they may yet want to update it.
   */
  private boolean tryLockKeys(TableEntry table, StoredRow old) {
    return keys.lockRow(table, old.key(), EXCLUSIVE, LockWait.SKIP_LOCKED);
  }

  private StoredRow changed(TableEntry table, StoredRow old, UnaryOperator<Row> change) {
    long changes = workspace.stage.changeCount();
    Row changed = change.apply(old);
    if (workspace.stage.changeCount() != changes) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "the function that changes a row must not itself write or roll back");
    }
    return encoder.encodeInPlaceOf(old, table, changed);
  }

  public boolean delete(Row row) {
    TableEntry table = writable(row.table());
    StoredRow old = lockNewest(table, row, EXCLUSIVE, LockWait.WAIT);
    if (old != null) {
      replace(table, old, null);
    }
    return old != null;
  }

  public Row noteMoved(Row deleted) {
    TableEntry table = writable(deleted.table());
    follower.noteMoveElsewhere(table, RowEncoder.keyOf(table, deleted));
    return deleted;
  }

  public Optional<Row> lock(Row row, LockStrength strength, LockWait wait) {
    TableEntry table = writable(row.table());
    return Optional.ofNullable(lockNewest(table, row, LockMode.of(strength), wait));
  }

  public List<Row> lock(Scan scan, LockWait wait, Reader reader) {
    TableEntry table = writable(scan.index().table());
    Predicate<Row> stillMatches = workspace.resources.scanner.matcher(scan);
    List<Row> locked = new ArrayList<>();
    try (Cursor rows = reader.scan(scan.limit(Long.MAX_VALUE))) {
      while (locked.size() < scan.maxRows() && rows.next()) {
        workspace.stage.spillIfFull();
        long mark = workspace.locker.mark();
        StoredRow newest = lockNewest(table, rows.row(), UPDATE, wait);
        if (newest != null && stillMatches.test(newest)) {
          locked.add(newest);
        } else {
          workspace.locker.releaseTo(mark);
        }
      }
    }
    return locked;
  }

  public Row withDefaults(Row row) {
    return encoder.withDefaults(writable(row.table()), row);
  }

  public void lockKey(Index definition, Row row) {
    TableEntry table = writable(definition.table());
    IndexEntry index = table.index(definition.name());
    byte[] key = index.layout().key(SavedRows.stored(row));
    keys.lockUnique(table, index, Arrays.copyOf(key, index.layout().primaryKeyOffset(key)));
    workspace.stage.countLocks();
  }

  public Table lockForWriting(Table table) {
    return writable(table).table();
  }

  public Loader load(Table table) {
    return new RowLoader(workspace, this, encoder, writable(table), table);
  }

  private TableEntry writable(Table table) {
    return workspace.lockTable(table.lookupName(), LockMode.SHARED);
  }

  private @Nullable StoredRow lockNewest(TableEntry table, Row row, LockMode mode, LockWait wait) {
    StoredRow newest = follower.lock(table, row, mode, wait);
    workspace.stage.countLocks();
    return newest;
  }

  private @Nullable StoredRow findConflict(TableEntry table, StoredRow row, List<Index> arbiters) {
    for (Index arbiter : arbiters.isEmpty() ? table.allIndexes() : arbiters) {
      StoredRow existing;
      if (arbiter.isPrimary()) {
        existing = keys.claim(table, row.key());
      } else {
        IndexEntry index = table.index(arbiter.name());
        byte[] unique = KeyGuard.uniquePart(index, KeyGuard.keyOf(index, row));
        existing = unique == null ? null : keys.claim(table, index, unique);
      }
      if (existing != null) {
        return existing;
      }
    }
    return null;
  }

  /** Stages {@code fresh} in place of {@code old}, which is locked. Either may be absent. */
  void replace(TableEntry table, @Nullable StoredRow old, @Nullable StoredRow fresh) {
    replace(table, old, fresh, false);
  }

  /** {@code keysStay} spares it making the keys of the unique indexes a second time. */
  private void replace(
      TableEntry table, @Nullable StoredRow old, @Nullable StoredRow fresh, boolean keysStay) {
    boolean sameKey = old != null && fresh != null && Arrays.equals(old.key(), fresh.key());
    if (old != null) {
      workspace.ownWrites.noteReplaced(table, old);
    }
    if (old != null && !sameKey) {
      workspace.stage.add(StagedTree.rows(table), new Change(old.key(), null));
      follower.noteDeparture(table, old.key(), fresh == null ? null : fresh.key());
    }
    if (fresh != null) {
      if (!sameKey) {
        claimNewKey(table, fresh);
      }
      TableLayout.stamp(fresh.value(), RowEncoder.UNCOMMITTED);
      workspace.stage.add(StagedTree.rows(table), new Change(fresh.key(), fresh.value()));
    }
    for (IndexEntry index : table.indexes()) {
      if (!keysStay || !index.index().isUnique() || !haveSameValue(index, old, fresh)) {
        replaceEntry(table, index, old, fresh);
      }
    }
    FeedWriter feeds = workspace.feedsOf(table);
    if (feeds != null) {
      feeds.replaced(old, fresh);
    }
  }

  private static boolean haveSameValue(
      IndexEntry index, @Nullable StoredRow old, @Nullable StoredRow fresh) {
    return old != null
        && fresh != null
        && Arrays.equals(index.layout().value(old), index.layout().value(fresh));
  }

  private void claimNewKey(TableEntry table, StoredRow fresh) {
    byte[] key = fresh.key();
    if (table.layout().hasRowId()) {
      return; // a row id is new by construction, and nobody else can name it
    }
    if (keys.claim(table, key) != null) {
      workspace.noteRead(table, key); // the transaction may go on, knowing that it is there
      throw KeyGuard.duplicate(table.layout(), key, fresh);
    }
    // The snapshot may have a row here that was deleted since. Its index entries would lead to
    // this.
    StoredRow outdated = keys.inSnapshot(table, key);
    if (outdated != null) {
      table.indexes().stream()
          .filter(index -> index.layout().holds(outdated))
          .forEach(index -> stage(index, index.layout().key(outdated), null));
    }
  }

  private void replaceEntry(
      TableEntry table, IndexEntry index, @Nullable StoredRow old, @Nullable StoredRow fresh) {
    IndexLayout layout = index.layout();
    byte[] oldKey = KeyGuard.keyOf(index, old);
    byte[] newKey = KeyGuard.keyOf(index, fresh);
    byte[] newValue = fresh == null || newKey == null ? null : layout.value(fresh);
    boolean sameKey = Arrays.equals(oldKey, newKey);
    if (sameKey
        && (newKey == null || (old != null && Arrays.equals(layout.value(old), newValue)))) {
      return;
    }
    moveUniqueKey(table, index, oldKey, newKey, fresh);
    if (oldKey != null && !sameKey) {
      stage(index, oldKey, null);
    }
    if (newKey != null) {
      stage(index, newKey, newValue);
    }
  }

  /** The key given up is locked too, so that whoever wants it waits to learn if it is free. */
  private void moveUniqueKey(
      TableEntry table,
      IndexEntry index,
      byte @Nullable [] oldKey,
      byte @Nullable [] newKey,
      @Nullable Row fresh) {
    byte[] givenUp = KeyGuard.uniquePart(index, oldKey);
    byte[] taken = KeyGuard.uniquePart(index, newKey);
    if (Arrays.equals(givenUp, taken)) {
      return;
    }
    if (givenUp != null) {
      keys.lockUnique(table, index, givenUp);
    }
    StoredRow holder = taken == null ? null : keys.claim(table, index, taken);
    if (taken != null && holder != null) {
      workspace.noteRead(table, holder.key());
      throw KeyGuard.duplicate(index.layout(), taken, fresh);
    }
  }

  private void stage(IndexEntry index, byte[] key, byte @Nullable [] value) {
    workspace.stage.add(StagedTree.entries(index), new Change(key, value));
  }
}
