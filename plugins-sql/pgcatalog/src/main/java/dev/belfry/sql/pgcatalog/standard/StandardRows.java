package dev.belfry.sql.pgcatalog.standard;

import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.pgcatalog.model.ConstraintEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.SchemaEntry;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.pgcatalog.relation.Rows;
import java.util.List;

/** Finds the definition of the rows of each relation of {@code information_schema}. */
public final class StandardRows {
  private StandardRows() {}

  /** One that is not listed is about a feature that Belfry lacks, and so is empty. */
  public static Rows<?> of(String relation) {
    return switch (relation) {
      case "information_schema_catalog_name" ->
        once().from("catalog_name", (any, inventory) -> inventory.databaseName());
      case "schemata" -> schemata();
      case "character_sets" -> characterSets();
      case "collations" -> collations();
      case "tables" -> TableRows.tables();
      case "views" -> TableRows.views();
      case "view_table_usage" -> TableRows.tablesOfViews();
      case "table_privileges", "role_table_grants" -> GrantRows.ofTables();
      case "column_privileges", "role_column_grants" -> GrantRows.ofColumns();
      case "enabled_roles" -> GrantRows.enabledRoles();
      case "domains" ->
        TypeDescriptor.describing(
                Rows.<TypeEntry>of(10, Inventory::domains), "udt", TypeDescriptor::under)
            .naming("domain", domain -> domain)
            .with("domain_default", domain -> domain.defaultValue().map(PrintedSql::plain))
            .fixed(1, "dtd_identifier");
      case "domain_constraints" ->
        Rows.<ConstraintEntry>of(
                10, inventory -> inventory.domains().flatMap(TypeEntry::constraints))
            .naming("constraint", one -> one)
            .naming("domain", ConstraintEntry::whole)
            .fixed(false, "is_deferrable", "initially_deferred");
      case "columns" -> TableRows.columns();
      case "attributes" -> TableRows.attributes();
      case "element_types" -> TableRows.elementTypes();
      case "sequences" -> TableRows.sequences();
      case "user_defined_types" -> TableRows.compositeTypes();
      case "triggers" -> TableRows.triggers();
      case "table_constraints" -> ConstraintRows.ofTables();
      case "key_column_usage" -> ConstraintRows.keyColumns();
      case "referential_constraints" -> ConstraintRows.foreignKeys();
      case "check_constraints" -> ConstraintRows.checks();
      case "constraint_column_usage" -> ConstraintRows.usedColumns();
      case "constraint_table_usage" -> ConstraintRows.usedTables();
      case "routines" -> StandardRoutineRows.routines();
      case "parameters" -> StandardRoutineRows.parameters();
      default -> Rows.of(List.of());
    };
  }

  private static Rows<Boolean> once() {
    return Rows.of(List.of(true));
  }

  private static Rows<SchemaEntry> schemata() {
    return Rows.<SchemaEntry>of(
            5,
            inventory -> inventory
                .schemas()
                .filter(one -> inventory.rights().hasAny(one.oid(), one.owner(), Securable.SCHEMA)))
        .from("catalog_name", (schema, inventory) -> inventory.databaseName())
        .with("schema_name", SchemaEntry::name)
        .with("schema_owner", SchemaEntry::owner);
  }

  private static Rows<Boolean> characterSets() {
    return once()
        .fixed("UTF8", "character_set_name", "form_of_use")
        .fixed("UCS", "character_repertoire")
        .from("default_collate_catalog", (any, inventory) -> inventory.databaseName())
        .fixed(StatementCatalog.SYSTEM_SCHEMA, "default_collate_schema")
        .fixed("C", "default_collate_name");
  }

  private static Rows<String> collations() {
    return Rows.of(List.of("default", "C", "POSIX"))
        .from("collation_catalog", (name, inventory) -> inventory.databaseName())
        .fixed(StatementCatalog.SYSTEM_SCHEMA, "collation_schema")
        .with("collation_name", name -> name)
        .fixed("NO PAD", "pad_attribute");
  }
}
