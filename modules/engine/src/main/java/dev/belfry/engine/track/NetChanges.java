package dev.belfry.engine.track;

import dev.belfry.api.BelfryException;
import dev.belfry.api.DatabaseSnapshot;
import dev.belfry.api.Row;
import dev.belfry.api.TrackedChanges;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Change;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes rows of a tracker's notes, by looking their keys up in the versions on both sides. */
final class NetChanges implements TrackedChanges {

  private final HeldVersion after;
  private final Set<Long> watched;
  private @Nullable Notes notes;

  /** {@code watched} is needed only if the notes have definitions. */
  NetChanges(@Nullable Notes notes, HeldVersion after, Set<Long> watched) {
    this.notes = notes;
    this.after = after;
    this.watched = watched;
  }

  static @Nullable TableEntry tableIn(Catalog catalog, long databaseId, long oid) {
    DatabaseEntry database = catalog.findDatabase(databaseId);
    String name = database == null ? null : database.tableOfOid().get(oid);
    return database == null || name == null ? null : database.tables().get(name);
  }

  @Override
  public DatabaseSnapshot snapshot() {
    return after;
  }

  @Override
  public int commits() {
    return notes == null ? 0 : notes.commits;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // any change of a definition makes a new entry
  public boolean hasDefinitions() {
    return notes != null
        && (notes.hasGap
            || Catalog.of(notes.before).findDatabase(after.databaseId)
                != Catalog.of(after.version).findDatabase(after.databaseId));
  }

  @Override
  public Set<Long> tables() {
    Notes noted = notes;
    if (noted == null) {
      return Set.of();
    }
    Set<Long> all = new HashSet<>(noted.tables.keySet());
    watched.stream().filter(oid -> sameTable(noted, oid) == null).forEach(all::add);
    return all;
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // each wraps a whole key
  public boolean read(long tableOid, Consumer<Row> lost, Consumer<Row> gained) {
    Notes noted = notes;
    if (noted == null) {
      return true;
    }
    TableEntry table = sameTable(noted, tableOid);
    Notes.Keys keys = noted.tables.get(tableOid);
    if (table == null || keys == null) {
      return table != null;
    }
    try {
      Set<ByteBuffer> distinct = keys.overflowed ? null : distinct(keys, noted.maxBytes);
      if (distinct == null) {
        return false;
      }
      Tree earlier = noted.before.tree(table.treeId());
      Tree later = after.version.tree(table.treeId());
      for (ByteBuffer key : distinct) {
        StoredRow old = rowOf(table, earlier, key.array());
        StoredRow fresh = rowOf(table, later, key.array());
        if (old != null && !old.equals(fresh)) {
          lost.accept(old);
        }
        if (fresh != null && !fresh.equals(old)) {
          gained.accept(fresh);
        }
      }
      return true;
    } catch (BelfryException unreadable) {
      return false; // Its store may have been closed. Any lasting fault shows in the next read.
    }
  }

  @Override
  public void close() {
    try (after;
        Notes closed = notes) {
      notes = null;
    }
  }

  /** Null unless it has the same tree and layout on both sides. */
  private @Nullable TableEntry sameTable(Notes noted, long oid) {
    TableEntry old = tableIn(Catalog.of(noted.before), after.databaseId, oid);
    TableEntry table = tableIn(Catalog.of(after.version), after.databaseId, oid);
    return !noted.hasGap
            && old != null
            && table != null
            && old.treeId() == table.treeId()
            && old.layout() == table.layout()
        ? table
        : null;
  }

  /** Null if they are too many. A delta without entries is one that was not there to be held. */
  private static @Nullable Set<ByteBuffer> distinct(Notes.Keys keys, long maxBytes) {
    Set<ByteBuffer> all = new LinkedHashSet<>();
    for (List<Change> changes : keys.logged) {
      changes.forEach(change -> all.add(ByteBuffer.wrap(change.key())));
    }
    long bytes = 0;
    for (Tree delta : keys.deltas) {
      if (delta.size() == 0 || delta.size() * Notes.bytesOf(0) > maxBytes) {
        return null;
      }
      try (EntrySource entries = new TreeSource(delta)) {
        while (entries.next()) {
          bytes += Notes.bytesOf(entries.keyLength());
          if (bytes > maxBytes) {
            return null;
          }
          all.add(ByteBuffer.wrap(entries.key()));
        }
      }
    }
    return all;
  }

  private static @Nullable StoredRow rowOf(TableEntry table, Tree tree, byte[] key) {
    byte[] value = tree.get(key);
    return value == null ? null : new StoredRow(table.layout(), key, value);
  }
}
