package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.IndexEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.storage.stage.Layer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names one ordered set of a transaction's staged entries, after the tree that it is about.
 *
 * @param layout that of a table's or an index's changes; no part of the name
 */
record StagedTree(Kind kind, long id, @Nullable EntryLayout layout) {
  enum Kind {
    /** Changes to a table's tree, whose values are stamped with their commit. */
    ROWS,

    /** Changes to any other tree. */
    ENTRIES,

    /** For each committed row that has left its key, the key that it has now, or no bytes. */
    DEPARTURES,

    /** The reverse: for each row that has been moved, the key under which it was committed. */
    ARRIVALS,

    /** For each row that was written twice, the last view before that; see {@link OwnWrites}. */
    REWRITES,
    /** The keys that are locked, as {@link SpilledLocks} keeps them. */
    LOCKS
  }

  static StagedTree rows(TableEntry table) {
    return new StagedTree(Kind.ROWS, table.treeId(), table.layout());
  }

  static StagedTree entries(IndexEntry index) {
    return new StagedTree(Kind.ENTRIES, index.treeId(), index.layout());
  }

  /** A table's rows and then its indexes, in the order of their {@link TableEntry#treeIds}. */
  static List<StagedTree> of(TableEntry table) {
    return Stream.concat(Stream.of(rows(table)), table.indexes().stream().map(StagedTree::entries))
        .toList();
  }

  static StagedTree of(Kind kind, long treeId) {
    return new StagedTree(kind, treeId, null);
  }

  /** Whether its entries are written to the tree at commit. */
  boolean isStored() {
    return kind == Kind.ROWS || kind == Kind.ENTRIES;
  }

  /** What its values are stamped with while they are the transaction's own. */
  long ownStamp() {
    return kind == Kind.ROWS ? RowEncoder.UNCOMMITTED : Layer.NO_STAMP;
  }

  /** Whether writes look its keys up. Those of an index that is not unique are only scanned. */
  boolean isLookedUp() {
    return layout == null || layout.index().isUnique();
  }

  /** How much of a key is looked up; negative for an index's key with a NULL in it. */
  int lookupLength(byte[] bytes, int offset, int keyLength) {
    return layout instanceof IndexLayout index
        ? index.uniquePrefixLength(bytes, offset)
        : keyLength;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StagedTree that && id == that.id && kind == that.kind;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id) * 31 + kind.hashCode();
  }
}
