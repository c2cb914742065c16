package dev.belfry.sql.pgcatalog.relation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.AvailableExtension;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.pgcatalog.model.Description;
import dev.belfry.sql.pgcatalog.model.Inventory;
import java.util.Optional;
import java.util.stream.Stream;

/** The extensions that CREATE EXTENSION knows, which are those of the installed bundles. */
final class ExtensionRows {
  /** The one that every database has. */
  static final String BUILT_IN = "plpgsql";

  record Extension(long oid, String name, long schemaOid, String owner, String version) {}

  private ExtensionRows() {}

  static Rows<Extension> created() {
    return Rows.<Extension>of(3, ExtensionRows::createdIn)
        .with("oid", Extension::oid)
        .with("extname", Extension::name)
        .role("extowner", Extension::owner)
        .with("extnamespace", Extension::schemaOid)
        .with("extversion", Extension::version);
  }

  static Rows<AvailableExtension> available() {
    return Rows.<AvailableExtension>of(
            20, inventory -> inventory.catalog().system().extensions().values().stream())
        .with("name", AvailableExtension::name)
        .with("default_version", AvailableExtension::version)
        .with("version", AvailableExtension::version)
        .from("installed_version", (one, inventory) -> find(one, inventory).map(Extension::version))
        .from("installed", (one, inventory) -> find(one, inventory).isPresent())
        .with(
            "comment",
            one -> "from " + one.origin() + (one.needsCreation() ? "" : "; serves every database"))
        .fixed(true, "trusted")
        .fixed(false, "superuser", "relocatable");
  }

  private static Stream<Extension> createdIn(Inventory inventory) {
    return Stream.concat(
        Stream.of(new Extension(
            Description.PLPGSQL_OID,
            BUILT_IN,
            Inventory.SYSTEM_SCHEMA,
            Inventory.SYSTEM_OWNER,
            AvailableExtension.FIRST_VERSION)),
        inventory
            .objects(StatementCatalog.EXTENSION)
            .map(object -> new Extension(
                object.oid(),
                object.name(),
                CatalogObject.PUBLIC_SCHEMA,
                object.owner(),
                versionOf(object, inventory))));
  }

  private static Optional<Extension> find(AvailableExtension wanted, Inventory inventory) {
    return createdIn(inventory).filter(one -> one.name.equals(wanted.name())).findAny();
  }

  /** An update of a bundle reaches every database. Without one, it is the version first created. */
  private static String versionOf(CatalogObject created, Inventory inventory) {
    AvailableExtension serving = inventory.catalog().system().extensions().get(created.name());
    return serving != null ? serving.version() : new String(created.contents(), UTF_8);
  }
}
