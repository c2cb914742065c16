package dev.belfry.sql.pgcatalog.model;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.Comments;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A comment.
 *
 * @param home the relation that has a row for its object
 * @param column 0 for the object as a whole
 */
public record Description(String home, long oid, int column, String text) {
  /** That of the extension {@code plpgsql}, which every database has. */
  public static final long PLPGSQL_OID = 12_999;

  /** PostgreSQL's, which {@code pg_dump} takes for no comment. */
  private static final String OF_PUBLIC = "standard public schema";

  public static Stream<Description> all(Inventory inventory) {
    return Stream.concat(
            inventory.objects(Comments.KIND).map(CatalogObject::schemaOid),
            Stream.of(CatalogObject.PUBLIC_SCHEMA, PLPGSQL_OID))
        .distinct()
        .flatMap(oid -> of(inventory, oid));
  }

  /** Those on an object and on its columns. */
  public static Stream<Description> of(Inventory inventory, long oid) {
    ReadTransaction transaction = inventory.transaction();
    if (oid == PLPGSQL_OID) {
      return Comments.on(transaction, CatalogObject.NO_SCHEMA, Comments.PLPGSQL)
          .map(text -> new Description("pg_extension", oid, 0, text))
          .stream();
    }
    Optional<String> own = Comments.on(transaction, oid, Comments.WHOLE)
        .or(() -> Optional.of(OF_PUBLIC).filter(any -> oid == CatalogObject.PUBLIC_SCHEMA));
    return Stream.concat(
        own
            .flatMap(text -> transaction
                .findObject(oid)
                .flatMap(Inventory::homeOf)
                .map(home -> new Description(home, oid, 0, text)))
            .stream(),
        inventory.relation(oid).stream()
            .flatMap(relation -> relation.columns().stream())
            .flatMap(column -> Comments.on(transaction, oid, column.number())
                .map(text -> new Description("pg_class", oid, column.number(), text))
                .stream()));
  }

  public static Optional<Description> ofDatabase(Inventory inventory) {
    return Comments.on(inventory.transaction(), CatalogObject.NO_SCHEMA, Comments.DATABASE)
        .flatMap(text -> inventory
            .objects("database")
            .findAny()
            .map(database -> new Description("pg_database", database.oid(), 0, text)));
  }
}
