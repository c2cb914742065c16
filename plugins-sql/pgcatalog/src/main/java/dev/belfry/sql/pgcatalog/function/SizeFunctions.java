package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.pgcatalog.model.IndexEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.TableEntry;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import org.jspecify.annotations.Nullable;

/** The bytes of the trees. A table's rows lie in its primary index, which has none besides. */
@SqlTraits(volatility = VOLATILE)
public final class SizeFunctions {
  private SizeFunctions() {}

  @SqlFunction({"pg_relation_size", "pg_table_size"})
  static @Nullable Long ownSize(@OfType("regclass") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.relation(oid).map(SizeFunctions::ownBytes));
  }

  @SqlFunction
  static @Nullable Long pgRelationSize(
      @OfType("regclass") long oid, String fork, CallContext context) {
    if (!fork.matches("main|fsm|vm|init")) {
      throw SqlError.BAD_PARAMETER.because("a fork is main, fsm, vm or init, not " + quote(fork));
    }
    return Inventory.find(
        context,
        inventory ->
            inventory.relation(oid).map(relation -> fork.equals("main") ? ownBytes(relation) : 0));
  }

  @SqlFunction
  static @Nullable Long pgIndexesSize(@OfType("regclass") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.relation(oid).map(SizeFunctions::indexBytes));
  }

  @SqlFunction
  static @Nullable Long pgTotalRelationSize(@OfType("regclass") long oid, CallContext context) {
    return Inventory.find(
        context,
        inventory ->
            inventory.relation(oid).map(relation -> ownBytes(relation) + indexBytes(relation)));
  }

  @SqlFunction
  static long pgDatabaseSize(@OfType("name") String name, CallContext context) {
    return Introspection.of(context).sizeOfDatabase(name);
  }

  @SqlFunction
  static @Nullable Long pgDatabaseSize(@OfType("oid") long oid, CallContext context) {
    return Introspection.of(context).databases().stream()
        .filter(one -> one.oid() == oid)
        .findAny()
        .map(one -> pgDatabaseSize(one.name(), context))
        .orElse(null);
  }

  private static long ownBytes(RelationEntry relation) {
    return relation instanceof TableEntry table
        ? table.bytes()
        : relation instanceof IndexEntry index ? index.bytes() : 0;
  }

  private static long indexBytes(RelationEntry relation) {
    return relation.indexes().mapToLong(IndexEntry::bytes).sum();
  }
}
