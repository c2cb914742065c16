package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.CatalogRow;
import dev.belfry.engine.catalog.DefinedObjects;
import dev.belfry.engine.catalog.ObjectRows;
import dev.belfry.engine.catalog.SequenceEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.engine.lock.LockMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Creates, replaces and drops the objects that the engine does not interpret.
 *
 * <p>Whoever makes something depend on an object holds it shared and then finds it still there.
 * Whoever drops it holds it exclusively and then finds no dependant. So none is ever left dangling.
 */
public final class ObjectWriter {
  private final Workspace workspace;
  private final ObjectReader newest;

  public ObjectWriter(Workspace workspace) {
    this.workspace = workspace;
    this.newest = ObjectReader.ofNewest(workspace);
  }

  public CatalogObject create(ObjectDefinition definition) {
    checkDefinable(definition);
    long oid = ObjectRows.oidOf(workspace.objectIds().next());
    return put(oid, definition, definition.owner().orElse(workspace.caller.user()));
  }

  public CatalogObject replace(long oid, ObjectDefinition definition) {
    checkDefinable(definition);
    // The look-up names of a schema's tables hold its name, so none may be created meanwhile.
    boolean isSchema = definition.kind().equals(CatalogObject.SCHEMA);
    CatalogObject old = lockDefined(oid, isSchema ? ObjectLock.EXCLUSIVE : ObjectLock.CHANGE);
    if (!old.kind().equals(definition.kind())) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "%s \"%s\" cannot become a %s".formatted(old.kind(), old.name(), definition.kind()));
    }
    CatalogObject replaced = redefine(old, definition);
    if (isSchema && !old.name().equals(replaced.name())) {
      moveTablesOf(replaced);
    }
    return replaced;
  }

  public void drop(long oid) {
    CatalogObject old = lockDefined(oid, ObjectLock.EXCLUSIVE);
    remove(old);
    dropPartsOf(List.of(oid), old.kind(), old.name());
  }

  public void setOwner(long oid, String user) {
    TableEntry table = newest.table(oid).orElse(null);
    if (table != null) {
      new DefinitionWriter(workspace).setOwner(table.table(), user);
    } else {
      CatalogRow old = (CatalogRow) lockDefined(oid, ObjectLock.CHANGE);
      stage(workspace.stage.pending().objects().with(old.ownedBy(user)));
    }
  }

  public CatalogObject lock(long oid, ObjectLock lock) {
    if (lock != ObjectLock.USE) {
      workspace.locker.lockObject("change " + oid, LockMode.EXCLUSIVE, "object " + oid);
    }
    hold(oid, lock == ObjectLock.EXCLUSIVE ? LockMode.EXCLUSIVE : LockMode.SHARED);
    return newest
        .find(oid)
        .orElseThrow(() ->
            new BelfryException(SqlState.UNKNOWN_OBJECT, "there is no object with OID " + oid));
  }

  /** Follows the removal of some objects, and fails if any but their parts depends on them. */
  void dropPartsOf(List<Long> oids, String kind, String name) {
    List<Long> gone = new ArrayList<>(oids);
    for (int i = 0; i < gone.size(); i++) {
      long oid = gone.get(i);
      hold(oid, LockMode.EXCLUSIVE);
      for (CatalogObject dependant : newest.dependants(oid)) {
        if (!kind.equals(CatalogObject.SCHEMA)
            && (dependant.schemaOid() == oid || SequenceEntry.describes(dependant))) {
          remove(lock(dependant.oid(), ObjectLock.EXCLUSIVE));
          gone.add(dependant.oid());
        }
      }
    }
    for (long oid : gone) {
      List<CatalogObject> left = newest.dependants(oid);
      if (!left.isEmpty()) {
        CatalogObject dependant = left.get(0);
        throw new BelfryException(
            SqlState.DEPENDENT_OBJECTS,
            "cannot drop %s \"%s\": %s \"%s\" depends on it"
                .formatted(kind, name, dependant.kind(), dependant.name()));
      }
    }
  }

  CatalogObject redefine(CatalogObject old, ObjectDefinition definition) {
    lockName(old.kind(), old.schemaOid(), old.name());
    return put(old.oid(), definition, definition.owner().orElse(old.owner()));
  }

  CatalogObject put(long oid, ObjectDefinition definition, String owner) {
    CatalogRow row = CatalogRow.of(workspace.caller.databaseId(), oid, definition, owner);
    TablesWithRules.renew(row, workspace);
    List<CatalogObject> needed =
        row.dependencies().stream().map(other -> lock(other, ObjectLock.USE)).toList();
    lockName(row.kind(), row.schemaOid(), row.name());
    List<CatalogObject> namesakes = newest.named(row.kind(), row.schemaOid(), row.name());
    if (RelationNames.covers(row.kind()) && row.schemaOid() != CatalogObject.NO_SCHEMA) {
      if (namesakes.stream().noneMatch(other -> other.oid() == oid)) {
        new RelationNames(workspace).claim(needed.get(0).name(), row.name());
      }
    } else if (!definition.sharesName()
        && namesakes.stream().anyMatch(other -> other.oid() != oid)) {
      throw new BelfryException(
          SqlState.DUPLICATE_OBJECT, "%s \"%s\" already exists".formatted(row.kind(), row.name()));
    }
    stage(workspace.stage.pending().objects().with(row));
    return row;
  }

  void hold(long oid, LockMode mode) {
    workspace.locker.lockObject("use " + oid, mode, "object " + oid);
  }

  private void moveTablesOf(CatalogObject schema) {
    DefinitionWriter tables = new DefinitionWriter(workspace);
    for (CatalogObject member : newest.dependants(schema.oid())) {
      newest
          .table(member.oid())
          .ifPresent(table -> tables.move(
              tables.exclusive(table.table()), schema.oid(), schema.name(), table.name()));
    }
  }

  private void remove(CatalogObject object) {
    TablesWithRules.renew(object, workspace);
    lockName(object.kind(), object.schemaOid(), object.name());
    stage(workspace.stage.pending().objects().dropping(object.oid()));
  }

  private CatalogObject lockDefined(long oid, ObjectLock lock) {
    CatalogObject object = lock(oid, lock);
    if (ObjectRows.isEngineKind(object.kind())) {
      throw notDefined(object.kind(), object.name());
    }
    return object;
  }

  private static void checkDefinable(ObjectDefinition definition) {
    String kind = definition.kind();
    if (ObjectRows.isEngineKind(kind) || kind.equals(SequenceDefinition.KIND)) {
      throw notDefined(kind, definition.name());
    }
  }

  private void lockName(String kind, long schemaOid, String name) {
    workspace.locker.lockObject(
        schemaOid + "\0" + kind + "\0" + name, LockMode.EXCLUSIVE, kind + " \"" + name + "\"");
  }

  private void stage(DefinedObjects changes) {
    workspace.stage.set(workspace.stage.pending().with(changes));
  }

  private static BelfryException notDefined(String kind, String name) {
    return new BelfryException(
        SqlState.INVALID_PARAMETER,
        "%s \"%s\" is the engine's own, and takes no ObjectDefinition".formatted(kind, name));
  }
}
