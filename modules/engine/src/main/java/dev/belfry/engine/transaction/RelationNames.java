package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.lock.LockMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Guards the names of a schema's tables, indexes, sequences and views, no two of which are equal.
 */
final class RelationNames {
  private static final List<String> DEFINED_KINDS =
      List.of(SequenceDefinition.KIND, CatalogObject.VIEW);

  private final Workspace workspace;
  private final ObjectReader newest;

  RelationNames(Workspace workspace) {
    this.workspace = workspace;
    this.newest = ObjectReader.ofNewest(workspace);
  }

  static boolean covers(String definedKind) {
    return DEFINED_KINDS.contains(definedKind);
  }

  /** Keeps a schema from being dropped or renamed, and returns its OID. */
  long holdSchema(String name) {
    for (CatalogObject schema : newest.named(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name)) {
      new ObjectWriter(workspace).hold(schema.oid(), LockMode.SHARED);
      if (newest.find(schema.oid()).filter(held -> held.name().equals(name)).isPresent()) {
        return schema.oid();
      }
    }
    throw new BelfryException(SqlState.UNKNOWN_SCHEMA, "there is no schema \"%s\"".formatted(name));
  }

  /** The first check spares a doomed creation the wait for the existing table's writers. */
  void claim(String schema, String name) {
    checkFree(schema, name);
    lock(schema, name);
    checkFree(schema, name);
  }

  void lock(String schema, String name) {
    workspace.locker.lockName(Table.lookupName(schema, name), LockMode.EXCLUSIVE);
  }

  void checkFree(String schema, String name) {
    String kind = kindOf(schema, name);
    if (kind != null) {
      throw new BelfryException(
          SqlState.DUPLICATE_TABLE, "%s \"%s\" already exists".formatted(kind, name));
    }
  }

  boolean isFree(String schema, String name) {
    return kindOf(schema, name) == null;
  }

  private @Nullable String kindOf(String schema, String name) {
    String key = Table.lookupName(schema, name);
    try (View view = workspace.newest()) {
      if (view.findTable(key) != null) {
        return CatalogObject.TABLE;
      } else if (view.findIndex(key).isPresent()) {
        return CatalogObject.INDEX;
      }
    }
    for (CatalogObject in : newest.named(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, schema)) {
      for (String kind : DEFINED_KINDS) {
        if (!newest.named(kind, in.oid(), name).isEmpty()) {
          return kind;
        }
      }
    }
    return null;
  }
}
