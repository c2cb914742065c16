package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.TableEntry;

/** Names one ordered set of a transaction's staged entries, after the tree that it is about. */
record StagedTree(Kind kind, long id) {
  enum Kind {
    /** Changes to a table's tree, whose values are stamped with their commit. */
    ROWS,

    /** Changes to any other tree. */
    ENTRIES,

    /** For each committed row that has left its key, the key that it has now, or no bytes. */
    DEPARTURES,

    /** The reverse: for each row that has been moved, the key under which it was committed. */
    ARRIVALS
  }

  static StagedTree rows(TableEntry table) {
    return new StagedTree(Kind.ROWS, table.treeId());
  }

  static StagedTree entries(long treeId) {
    return new StagedTree(Kind.ENTRIES, treeId);
  }

  /** Whether its entries are written to the tree at commit. */
  boolean isStored() {
    return kind == Kind.ROWS || kind == Kind.ENTRIES;
  }
}
