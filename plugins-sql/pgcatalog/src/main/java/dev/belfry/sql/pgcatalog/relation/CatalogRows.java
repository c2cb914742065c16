package dev.belfry.sql.pgcatalog.relation;

import java.util.List;

/** Finds the definition of the rows of each relation of {@code pg_catalog}. */
public final class CatalogRows {
  private CatalogRows() {}

  /** One that is not listed is about a feature that Belfry lacks, and so is empty. */
  public static Rows<?> of(String relation) {
    return switch (relation) {
      case "pg_namespace" -> RelationRows.namespaces();
      case "pg_class" -> RelationRows.classes();
      case "pg_attribute" -> RelationRows.attributes();
      case "pg_attrdef" -> RelationRows.defaults();
      case "pg_index" -> RelationRows.indexes();
      case "pg_sequence" -> RelationRows.sequences();
      case "pg_rewrite" -> RelationRows.rules();
      case "pg_description" -> RelationRows.descriptions();
      case "pg_shdescription" -> RelationRows.sharedDescriptions();
      case "pg_matviews" -> ListingRows.materializedViews();
      case "pg_inherits" -> PartitionRows.inheritance();
      case "pg_partitioned_table" -> PartitionRows.partitionedTables();
      case "pg_locks" -> SessionRows.locks();
      case "pg_tables" -> ListingRows.tables();
      case "pg_indexes" -> ListingRows.indexes();
      case "pg_views" -> ListingRows.views();
      case "pg_sequences" -> ListingRows.sequences();
      case "pg_stat_user_tables", "pg_stat_all_tables" -> ListingRows.tableStatistics();
      case "pg_stat_user_indexes", "pg_stat_all_indexes" -> ListingRows.indexStatistics();
      case "pg_constraint" -> RuleRows.constraints();
      case "pg_trigger" -> RuleRows.triggers();
      case "pg_depend" -> DependencyRows.dependencies();
      case "pg_type" -> TypeRows.types();
      case "pg_enum" -> TypeRows.labels();
      case "pg_cast" -> TypeRows.casts();
      case "pg_collation" -> TypeRows.collations();
      case "pg_am" -> AccessMethodRows.methods();
      case "pg_opclass" -> AccessMethodRows.classes();
      case "pg_opfamily" -> AccessMethodRows.families();
      case "pg_tablespace" -> AccessMethodRows.tablespaces();
      case "pg_proc" -> RoutineRows.routines();
      case "pg_aggregate" -> RoutineRows.aggregates();
      case "pg_operator" -> RoutineRows.operators();
      case "pg_language" -> RoutineRows.languages();
      case "pg_extension" -> ExtensionRows.created();
      case "pg_available_extensions", "pg_available_extension_versions" ->
        ExtensionRows.available();
      case "pg_roles" -> RoleRows.roles();
      case "pg_user" -> RoleRows.users();
      case "pg_auth_members" -> RoleRows.memberships();
      case "pg_db_role_setting" -> RoleRows.settings();
      case "pg_default_acl" -> RoleRows.defaultPrivileges();
      case "pg_database" -> RoleRows.databases();
      case "pg_settings" -> SettingRows.settings();
      case "pg_timezone_names" -> SettingRows.zones();
      case "pg_stat_activity" -> SessionRows.activity();
      case "pg_cursors" -> SessionRows.cursors();
      case "pg_prepared_statements" -> SessionRows.preparedStatements();
      default -> Rows.of(List.of());
    };
  }
}
