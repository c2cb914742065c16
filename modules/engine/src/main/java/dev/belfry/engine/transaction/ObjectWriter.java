package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.CatalogRow;
import dev.belfry.engine.catalog.DefinedObjects;
import dev.belfry.engine.catalog.ObjectRows;
import dev.belfry.engine.lock.LockMode;
import java.util.List;
import java.util.stream.Stream;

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
    if (ObjectRows.isEngineKind(definition.kind())) {
      throw notDefined(definition.kind(), definition.name());
    }
    long oid = ObjectRows.oidOf(workspace.objectIds().next());
    return put(oid, definition, definition.owner().orElse(workspace.caller.user()));
  }

  public CatalogObject replace(long oid, ObjectDefinition definition) {
    CatalogObject old = lockDefined(oid, ObjectLock.CHANGE);
    if (!old.kind().equals(definition.kind())) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "%s \"%s\" cannot become a %s".formatted(old.kind(), old.name(), definition.kind()));
    }
    lockName(old.kind(), old.schemaOid(), old.name());
    return put(oid, definition, definition.owner().orElse(old.owner()));
  }

  public void drop(long oid) {
    CatalogObject old = lockDefined(oid, ObjectLock.EXCLUSIVE);
    lockName(old.kind(), old.schemaOid(), old.name());
    checkDroppable(oid, old.kind(), old.name());
    stage(workspace.stage.pending().objects().dropping(oid));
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

  /** Holds an object exclusively, and fails if any other depends on it. */
  void checkDroppable(long oid, String kind, String name) {
    hold(oid, LockMode.EXCLUSIVE);
    for (CatalogObject dependant : newest.dependants(oid)) {
      if (dependant.oid() != oid) {
        throw new BelfryException(
            SqlState.DEPENDENT_OBJECTS,
            "cannot drop %s \"%s\": %s \"%s\" depends on it"
                .formatted(kind, name, dependant.kind(), dependant.name()));
      }
    }
  }

  private CatalogObject lockDefined(long oid, ObjectLock lock) {
    CatalogObject object = lock(oid, lock);
    if (ObjectRows.isEngineKind(object.kind()) || oid == CatalogObject.PUBLIC_SCHEMA) {
      throw notDefined(object.kind(), object.name());
    }
    return object;
  }

  private CatalogObject put(long oid, ObjectDefinition definition, String owner) {
    String kind = definition.kind();
    long schemaOid = definition.schemaOid();
    lockName(kind, schemaOid, definition.name());
    if (!definition.sharesName()
        && newest.named(kind, schemaOid, definition.name()).stream()
            .anyMatch(other -> other.oid() != oid)) {
      throw new BelfryException(
          SqlState.DUPLICATE_OBJECT, "%s \"%s\" already exists".formatted(kind, definition.name()));
    }
    List<Long> dependencies = Stream.concat(
            Stream.of(schemaOid), definition.dependencies().stream())
        .filter(other -> other != CatalogObject.NO_SCHEMA)
        .distinct()
        .toList();
    dependencies.forEach(other -> lock(other, ObjectLock.USE));
    CatalogRow row = new CatalogRow(
        workspace.caller.databaseId(),
        oid,
        kind,
        schemaOid,
        definition.name(),
        owner,
        dependencies,
        definition.contents());
    stage(workspace.stage.pending().objects().with(row));
    return row;
  }

  private void hold(long oid, LockMode mode) {
    workspace.locker.lockObject("use " + oid, mode, "object " + oid);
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
