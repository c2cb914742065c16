package dev.belfry.engine.transaction;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogRow;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.DefinedObjects;
import dev.belfry.engine.catalog.ObjectRows;
import dev.belfry.engine.catalog.TableEntry;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds the objects of the catalog, as a transaction sees them. */
public final class ObjectReader {
  private final Supplier<View> views;

  public ObjectReader(Workspace workspace) {
    this(workspace::view);
  }

  private ObjectReader(Supplier<View> views) {
    this.views = views;
  }

  /** For a writer that has its locks. */
  static ObjectReader ofNewest(Workspace workspace) {
    return new ObjectReader(workspace::newest);
  }

  public Optional<CatalogObject> find(long oid) {
    try (View view = views.get()) {
      DatabaseEntry database = view.definitions();
      return database
          .objects()
          .find(oid, view.pending.objects())
          .map(CatalogObject.class::cast)
          .or(() -> rowsOf(view, tablesWithOid(view, oid), table -> table.oids().contains(oid))
              .filter(row -> row.oid() == oid)
              .findAny());
    }
  }

  /** The table that has this OID, or has an index with it. */
  public Optional<TableEntry> table(long oid) {
    try (View view = views.get()) {
      return tablesWithOid(view, oid)
          .flatMap(name -> Stream.ofNullable(view.findTable(name)))
          .filter(table -> table.oids().contains(oid))
          .findFirst();
    }
  }

  public List<CatalogObject> named(String kind, long schemaOid, String name) {
    try (View view = views.get()) {
      if (!ObjectRows.isEngineKind(kind)) {
        return List.copyOf(
            view.definitions().objects().named(kind, schemaOid, name, view.pending.objects()));
      }
      CatalogRow schema =
          view.definitions().objects().find(schemaOid, view.pending.objects()).orElse(null);
      if (schema == null) {
        return List.of();
      }
      String key = Table.lookupName(schema.name(), name);
      String owner = kind.equals(CatalogObject.INDEX)
          ? view.findIndex(key).map(index -> index.table().lookupName()).orElse(key)
          : key;
      return Stream.ofNullable(view.findTable(owner))
          .<CatalogObject>flatMap(table -> ObjectRows.outlinesOf(view.databaseId, table).stream())
          .filter(row -> row.kind().equals(kind)
              && row.schemaOid() == schemaOid
              && row.name().equals(name))
          .toList();
    }
  }

  public List<CatalogObject> partsOf(long oid) {
    try (View view = views.get()) {
      return List.copyOf(view.definitions().objects().partsOf(oid, view.pending.objects()));
    }
  }

  public boolean hasDependant(long oid, Set<String> kinds) {
    try (View view = views.get()) {
      return view.definitions().objects().hasDependant(oid, kinds, view.pending.objects());
    }
  }

  public List<CatalogObject> dependants(long oid) {
    try (View view = views.get()) {
      DatabaseEntry database = view.definitions();
      return Stream.concat(
              database.objects().dependants(oid, view.pending.objects()).stream(),
              rowsOf(
                      view,
                      Stream.concat(
                          database.tablesDependingOn(oid).stream(),
                          view.pending.ownTables().dependingOn(oid)),
                      table -> table.dependencies().contains(oid))
                  .filter(row -> row.kind().equals(CatalogObject.TABLE)))
          .sorted(Comparator.comparingLong(CatalogObject::oid))
          .toList();
    }
  }

  /** The id that was last drawn for any object. */
  public static long lastId(Workspace workspace) {
    return Catalog.of(workspace.storage()).objectIds().last();
  }

  /** The objects that the transaction has created with ids in a range, by OID. */
  public List<CatalogObject> own(long firstId, long lastId) {
    try (View view = views.get()) {
      return LongStream.rangeClosed(firstId, lastId)
          .mapToObj(ObjectRows::oidOf)
          .flatMap(oid -> Stream.concat(
              DefinedObjects.NONE.find(oid, view.pending.objects()).stream(),
              rowsOf(view, view.pending.ownTables().withOid(oid), table -> true)
                  .filter(row -> row.oid() == oid)))
          .toList();
    }
  }

  /** Only tables and indexes take a look at the objects of other kinds. */
  public List<CatalogObject> ofKind(String kind) {
    try (View view = views.get()) {
      if (!ObjectRows.isEngineKind(kind)) {
        return List.copyOf(view.definitions().objects().ofKind(kind, view.pending.objects()));
      }
      List<CatalogObject> rows = kind.equals(CatalogObject.TABLE)
              || kind.equals(CatalogObject.INDEX)
          ? view.objects()
          : ObjectRows.databaseAndChannels(view.definitions(), view.channels(), view::findTable);
      return rows.stream().filter(row -> row.kind().equals(kind)).toList();
    }
  }

  private static Stream<String> tablesWithOid(View view, long oid) {
    return Stream.concat(
        view.committedTablesWithOid(oid), view.pending.ownTables().withOid(oid));
  }

  /** The rows of those among some tables that pass a test. */
  private static Stream<CatalogObject> rowsOf(
      View view, Stream<String> names, Predicate<TableEntry> test) {
    return names
        .distinct()
        .flatMap(name -> Stream.ofNullable(view.findTable(name)))
        .filter(test)
        .flatMap(table -> ObjectRows.outlinesOf(view.databaseId, table).stream());
  }
}
