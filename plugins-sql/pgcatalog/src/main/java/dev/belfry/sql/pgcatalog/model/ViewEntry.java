package dev.belfry.sql.pgcatalog.model;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.spi.type.RowType;
import java.util.List;
import java.util.Optional;

public final class ViewEntry extends RelationEntry {
  private final CatalogObject object;

  ViewEntry(Inventory inventory, CatalogObject object) {
    super(inventory, object);
    this.object = object;
  }

  @Override
  public char kind() {
    return 'v';
  }

  @Override
  List<ColumnEntry> describeColumns() {
    return columnsOf(
        rowType().map(type -> ((RowType) type).fields()).orElse(List.of()), name -> false);
  }

  @Override
  public Optional<CatalogObject> query() {
    return Optional.of(object);
  }

  @Override
  public boolean isUpdatable() {
    return isAccessible() && inventory.session().isWritableView(schemaName(), name());
  }
}
