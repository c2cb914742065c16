package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.type.Identifiers.spelled;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.Comments;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.pgcatalog.model.Description;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.pgcatalog.model.TableEntry;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what was noted on an object, who owns it, and whether the search path leads to it. */
@SqlTraits(volatility = STABLE)
public final class DescriptionFunctions {
  private DescriptionFunctions() {}

  @SqlFunction
  static @Nullable String objDescription(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context,
        inventory -> Description.of(inventory, oid)
            .findFirst()
            .filter(one -> one.column() == 0)
            .map(Description::text));
  }

  @SqlFunction
  static @Nullable String objDescription(
      @OfType("oid") long oid, @OfType("name") String home, CallContext context) {
    return Inventory.find(
        context,
        inventory -> Description.of(inventory, oid)
            .findFirst()
            .filter(one -> one.column() == 0 && one.home().equals(home))
            .map(Description::text));
  }

  @SqlFunction
  static @Nullable String colDescription(@OfType("oid") long oid, int column, CallContext context) {
    return oid == CatalogObject.NO_SCHEMA
        ? null
        : Comments.on(context.transaction(), oid, column).orElse(null);
  }

  @SqlFunction
  static @Nullable String shobjDescription(
      @OfType("oid") long oid, @OfType("name") String home, CallContext context) {
    return Inventory.find(
        context,
        inventory -> Description.ofDatabase(inventory)
            .filter(one -> one.oid() == oid && one.home().equals(home))
            .map(Description::text));
  }

  @SqlFunction
  static boolean pgIsOtherTempSchema(@OfType("oid") long oid, CallContext context) {
    return Inventory.with(
        context,
        inventory -> SearchPath.isTemporary(inventory.schemaName(oid))
            && !inventory
                .schemaName(oid)
                .equals(inventory.catalog().namespaces().path().temporary()));
  }

  @SqlFunction
  @OfType("oid")
  static long pgMyTempSchema(CallContext context) {
    return Inventory.with(
        context,
        inventory -> Optional.ofNullable(inventory.catalog().namespaces().path().temporary())
            .flatMap(inventory.catalog().namespaces()::named)
            .map(CatalogObject::oid)
            .orElse(0L));
  }

  @SqlFunction
  static @Nullable Boolean pgTableIsVisible(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .relation(oid)
            .map(relation -> relation.spelling().equals(spelled(relation.name()))));
  }

  @SqlFunction
  static @Nullable Boolean pgTypeIsVisible(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .type(oid)
            .map(type -> inventory
                .catalog()
                .type(null, type.name())
                .filter(first -> first.oid() == oid)
                .isPresent()));
  }

  @SqlFunction
  static @Nullable Boolean pgFunctionIsVisible(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.routine(oid).map(RoutineEntry::isVisible));
  }

  /** All of these are in {@code pg_catalog}. */
  @SqlFunction({
    "pg_operator_is_visible",
    "pg_opclass_is_visible",
    "pg_opfamily_is_visible",
    "pg_collation_is_visible",
    "pg_conversion_is_visible",
    "pg_statistics_obj_is_visible",
    "pg_ts_config_is_visible",
    "pg_ts_dict_is_visible"
  })
  static boolean isBuiltInVisible(@OfType("oid") long oid) {
    return true;
  }

  @SqlFunction
  @OfType("name")
  static String pgGetUserbyid(@OfType("oid") long oid, CallContext context) {
    return Introspection.of(context)
        .actor()
        .roles()
        .withOid(oid)
        .orElse("unknown (OID=" + oid + ")");
  }

  @SqlFunction
  static @Nullable Boolean pgRelationIsPublishable(
      @OfType("regclass") long oid, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .relation(oid)
            .map(relation -> relation instanceof TableEntry
                && relation.isOneOf("rp")
                && !relation.isTemporary()));
  }

  /** A bit for each of UPDATE, INSERT and DELETE. */
  @SqlFunction
  static int pgRelationIsUpdatable(
      @OfType("regclass") long oid, boolean withTriggers, CallContext context) {
    return Inventory.with(
            context,
            inventory ->
                inventory.relation(oid).filter(RelationEntry::isUpdatable).isPresent())
        ? 0b11100
        : 0;
  }
}
