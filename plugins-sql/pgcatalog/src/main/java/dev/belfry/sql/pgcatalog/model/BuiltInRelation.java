package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static java.util.Objects.requireNonNull;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.RowType;
import java.util.List;
import java.util.Set;

/** A system relation. */
final class BuiltInRelation extends RelationEntry {
  private final SystemRelation relation;

  BuiltInRelation(Inventory inventory, SystemRelation relation) {
    super(
        inventory,
        relation.oid(),
        relation.name(),
        requireNonNull(StatementCatalog.SYSTEM_SCHEMAS.get(relation.schema())),
        Inventory.SYSTEM_OWNER);
    this.relation = relation;
  }

  @Override
  public char kind() {
    return RelationShape.of(oid()).map(RelationShape::isView).orElse(true) ? 'v' : 'r';
  }

  @Override
  List<ColumnEntry> describeColumns() {
    return columnsOf(
        relation.columns().stream()
            .filter(SystemRelation.Attribute::isStarred)
            .map(column -> new RowType.Field(
                column.name(), inventory.catalog().system().type(column.type()).orElse(TEXT)))
            .toList(),
        RelationShape.of(oid()).map(RelationShape::required).orElse(Set.of())::contains);
  }
}
