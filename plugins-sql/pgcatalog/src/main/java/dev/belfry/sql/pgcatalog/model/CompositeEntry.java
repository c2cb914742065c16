package dev.belfry.sql.pgcatalog.model;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.spi.type.RowType;
import java.util.List;

/** A composite type, as the relation that holds its attributes. Both have one OID. */
final class CompositeEntry extends RelationEntry {
  CompositeEntry(Inventory inventory, CatalogObject type) {
    super(inventory, type);
  }

  @Override
  public char kind() {
    return 'c';
  }

  @Override
  List<ColumnEntry> describeColumns() {
    return columnsOf(
        rowType().map(type -> ((RowType) type).fields()).orElse(List.of()), name -> false);
  }
}
