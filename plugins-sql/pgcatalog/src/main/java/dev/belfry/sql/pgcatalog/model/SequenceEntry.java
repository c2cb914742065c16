package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Types.BOOL;
import static dev.belfry.sql.spi.type.Types.INT8;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.Optional;

public final class SequenceEntry extends RelationEntry {
  SequenceEntry(Inventory inventory, CatalogObject object) {
    super(inventory, object);
  }

  @Override
  public char kind() {
    return 'S';
  }

  @Override
  List<ColumnEntry> describeColumns() {
    return columnsOf(
        List.of(
            new RowType.Field("last_value", INT8),
            new RowType.Field("log_cnt", INT8),
            new RowType.Field("is_called", BOOL)),
        name -> true);
  }

  public SequenceDefinition definition() {
    return inventory.transaction().sequence(oid());
  }

  public SqlType type() {
    return Types.of(definition().type());
  }

  public Optional<ColumnEntry> owningColumn() {
    SequenceDefinition definition = definition();
    return inventory
        .relation(definition.tableOid())
        .flatMap(table -> table.column(definition.columnNumber()));
  }

  public boolean isOfIdentity() {
    return owningColumn()
        .filter(column -> column.identity() != 0)
        .flatMap(ColumnEntry::sequence)
        .filter(own -> own.oid() == oid())
        .isPresent();
  }

  public Optional<Long> lastValue() {
    return Optional.of(inventory.transaction().sequencePosition(oid()))
        .filter(SequencePosition::isDrawn)
        .map(SequencePosition::value);
  }
}
