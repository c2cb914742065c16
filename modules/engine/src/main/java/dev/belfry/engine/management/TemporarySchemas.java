package dev.belfry.engine.management;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Database;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogRow;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.catalog.DefinedObjects;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops the temporary schemas that no session will: those of an earlier run or leader, or of a
 * template.
 */
public final class TemporarySchemas {
  private static final Logger LOG = LoggerFactory.getLogger(TemporarySchemas.class);

  private TemporarySchemas() {}

  /** The catalog must be from before any session that is open could write. */
  public static void sweep(Catalog catalog, Function<String, Database> databases) {
    catalog.databases().forEach(entry -> sweep(entry, databases.apply(entry.name())));
  }

  /** Drops those of {@code entry} in {@code database}, which is the same one or a copy of it. */
  static void sweep(DatabaseEntry entry, Database database) {
    for (CatalogRow object : entry.objects().all(DefinedObjects.NONE)) {
      if (object.kind().equals(CatalogObject.SCHEMA)
          && object.name().startsWith(CatalogObject.TEMPORARY_SCHEMA_PREFIX)) {
        try {
          database.write(tx -> drop(tx, object));
        } catch (BelfryException e) {
          LOG.warn("schema {} could not be dropped", object.name(), e);
        }
      }
    }
  }

  /** Takes whatever depends on it along, except a table that is meant to stay. */
  private static void drop(WriteTransaction tx, CatalogObject schema) {
    Set<Long> seen = new HashSet<>();
    List<CatalogObject> left = new ArrayList<>(List.of(schema));
    for (int i = 0; i < left.size(); i++) {
      tx.dependants(left.get(i).oid()).stream()
          .filter(one -> !one.kind().equals(CatalogObject.TABLE) || one.schemaOid() == schema.oid())
          .filter(one -> seen.add(one.oid()))
          .forEach(left::add);
    }
    Collections.reverse(left);
    while (left.removeIf(object -> tryDrop(tx, object))) {}
    if (!left.isEmpty()) {
      tx.dropObject(schema.oid()); // fails, and tells what is in the way
    }
  }

  private static boolean tryDrop(WriteTransaction tx, CatalogObject object) {
    try {
      if (object.kind().equals(CatalogObject.TABLE)) {
        tx.findTable(object.oid()).ifPresent(tx::drop);
      } else if (tx.findObject(object.oid()).isPresent()) {
        tx.dropObject(object.oid());
      }
      return true;
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.DEPENDENT_OBJECTS)) {
        throw e;
      }
      return false;
    }
  }
}
