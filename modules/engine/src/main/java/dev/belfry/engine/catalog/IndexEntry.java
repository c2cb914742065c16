package dev.belfry.engine.catalog;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.IndexLayout;
import dev.belfry.spi.codec.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A secondary index and the tree that holds it. */
public record IndexEntry(long oid, long treeId, IndexLayout layout) {
  /** A new, empty index. */
  public static IndexEntry create(Index index, TableLayout rows, Sequence objectIds) {
    long treeId = objectIds.next();
    return of(ObjectRows.oidOf(treeId), treeId, index, rows);
  }

  /** Binds a definition, by column names, to its table as that is now defined. */
  static IndexEntry of(long oid, long treeId, Index index, TableLayout rows) {
    Index bound = bound(index, index.name(), rows.table(), column -> column);
    return new IndexEntry(oid, treeId, IndexLayout.of(bound, rows));
  }

  /** The same tree, perhaps under another name, for a later definition of its table. */
  IndexEntry following(String name, TableLayout rows) {
    Table before = index().table();
    Index bound = bound(
        index(),
        name,
        rows.table(),
        column -> rows.table().numbered(before.number(before.position(column))).orElseThrow());
    return new IndexEntry(oid, treeId, IndexLayout.of(bound, rows));
  }

  /** All that it cannot do without. */
  public List<Column<?>> columns() {
    List<Column<?>> columns = new ArrayList<>(index().included());
    index().keys().forEach(key -> columns.add(key.column()));
    index().condition().ifPresent(columns::add);
    return columns;
  }

  private static Index bound(
      Index index, String name, Table table, UnaryOperator<Column<?>> successor) {
    Index.Builder bound = index.likeThis(name, table);
    for (SortKey key : index.keys()) {
      Column<?> column = successor.apply(key.column());
      SortKey directed = key.isDescending() ? column.desc() : column.asc();
      bound.key(key.isNullsFirst() ? directed.nullsFirst() : directed.nullsLast());
    }
    index.included().forEach(column -> bound.include(successor.apply(column)));
    index.condition().ifPresent(column -> bound.where(successor.apply(column)));
    return bound.build();
  }

  public Index index() {
    return layout.index();
  }
}
