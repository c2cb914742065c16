package dev.belfry.sql.pgcatalog;

import com.google.common.base.Suppliers;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TypeDefinition.Attribute;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RelationShape;
import dev.belfry.sql.pgcatalog.relation.CatalogRows;
import dev.belfry.sql.pgcatalog.relation.Rows;
import dev.belfry.sql.pgcatalog.standard.StandardRows;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SystemRelation;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A relation of a shape, whose rows are defined at its first use. */
final class ComputedRelation implements SystemRelation {
  private final RelationShape shape;
  private final Supplier<Rows<?>> rows;

  ComputedRelation(RelationShape shape) {
    this.shape = shape;
    this.rows = Suppliers.memoize(() -> shape.schema().equals(StatementCatalog.SYSTEM_SCHEMA)
        ? CatalogRows.of(shape.name())
        : StandardRows.of(shape.name()));
  }

  @Override
  public String schema() {
    return shape.schema();
  }

  @Override
  public String name() {
    return shape.name();
  }

  @Override
  public long oid() {
    return shape.oid();
  }

  @Override
  public List<Attribute> columns() {
    return shape.columns();
  }

  @Override
  public List<String> keys() {
    return rows.get().keys();
  }

  @Override
  public double likelyRows(@Nullable String key) {
    return rows.get().likelyRows(key);
  }

  @Override
  public void read(Request request, CallContext context) {
    var unused = Inventory.with(context, inventory -> {
      rows.get().read(shape, request, inventory);
      return true;
    });
  }
}
