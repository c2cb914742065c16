package dev.belfry.engine.catalog;

/** One step from a catalog to the next. */
public sealed interface CatalogChange {
  /** A bare one lacks even the schema {@code public}, since other steps bring all that it has. */
  record CreateDatabase(long databaseId, String name, boolean isBare) implements CatalogChange {
    public CreateDatabase(long databaseId, String name) {
      this(databaseId, name, false);
    }
  }

  record DropDatabase(long databaseId) implements CatalogChange {}

  /** Adds a table, or replaces the one of that name. */
  record PutTable(long databaseId, TableEntry table) implements CatalogChange {}

  record DropTable(long databaseId, String name) implements CatalogChange {}

  /** Adds a channel, or replaces the one of that name. With the same id it keeps its trees. */
  record PutChannel(long databaseId, ChannelEntry channel) implements CatalogChange {}

  record DropChannel(long databaseId, String name) implements CatalogChange {}

  /** Adds a defined object, or replaces the one with its OID. */
  record PutObject(CatalogRow row) implements CatalogChange {}

  record DropObject(long databaseId, long oid) implements CatalogChange {}
}
