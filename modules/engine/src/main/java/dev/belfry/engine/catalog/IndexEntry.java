package dev.belfry.engine.catalog;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.IndexLayout;

/** A secondary index and the tree that holds it. */
public record IndexEntry(long oid, long treeId, IndexLayout layout) {
  /** A new, empty index. */
  public static IndexEntry create(Index index, Table table, Sequence objectIds) {
    long treeId = objectIds.next();
    return of(ObjectRows.oidOf(treeId), treeId, index, table);
  }

  /** Binds a definition, by column names, to its table as that is now defined. */
  static IndexEntry of(long oid, long treeId, Index index, Table table) {
    Index.Builder bound = Index.builder(index.name(), table)
        .key(index.keys().toArray(SortKey[]::new))
        .include(index.included().toArray(Column<?>[]::new));
    return new IndexEntry(
        oid, treeId, IndexLayout.of((index.isUnique() ? bound.unique() : bound).build()));
  }

  public Index index() {
    return layout.index();
  }
}
