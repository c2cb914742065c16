package dev.belfry.sql.pgcatalog.relation;

import com.google.common.collect.ImmutableMap;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.pgcatalog.model.Description;
import dev.belfry.sql.pgcatalog.model.Inventory;
import java.util.stream.Stream;

/** The extensions that CREATE EXTENSION knows. */
final class ExtensionRows {
  /** The one that every database has. */
  static final String BUILT_IN = "plpgsql";

  /** Those of PostgreSQL's extensions whose functions the bundles have. */
  private static final ImmutableMap<String, String> VERSIONS =
      ImmutableMap.of("pgcrypto", "1.4", "uuid-ossp", "1.1");

  record Extension(long oid, String name, long schemaOid, String owner) {}

  private ExtensionRows() {}

  static Rows<Extension> created() {
    return Rows.<Extension>of(3, ExtensionRows::createdIn)
        .with("oid", Extension::oid)
        .with("extname", Extension::name)
        .role("extowner", Extension::owner)
        .with("extnamespace", Extension::schemaOid)
        .with("extversion", one -> versionOf(one.name));
  }

  static Rows<String> available() {
    return Rows.<String>of(
            3,
            inventory -> Stream.concat(
                Stream.of(BUILT_IN), inventory.catalog().system().extensionsToCreate().stream()))
        .with("name", name -> name)
        .with("default_version", ExtensionRows::versionOf)
        .with("version", ExtensionRows::versionOf)
        .from(
            "installed_version",
            (name, inventory) -> isCreated(name, inventory) ? versionOf(name) : null)
        .from("installed", ExtensionRows::isCreated)
        .fixed(true, "trusted")
        .fixed(false, "superuser", "relocatable");
  }

  private static Stream<Extension> createdIn(Inventory inventory) {
    return Stream.concat(
        Stream.of(new Extension(
            Description.PLPGSQL_OID, BUILT_IN, Inventory.SYSTEM_SCHEMA, Inventory.SYSTEM_OWNER)),
        inventory
            .objects(StatementCatalog.EXTENSION)
            .map(object -> new Extension(
                object.oid(), object.name(), CatalogObject.PUBLIC_SCHEMA, object.owner())));
  }

  private static boolean isCreated(String name, Inventory inventory) {
    return createdIn(inventory).anyMatch(one -> one.name.equals(name));
  }

  private static String versionOf(String name) {
    return VERSIONS.getOrDefault(name, "1.0");
  }
}
