package dev.belfry.sql.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.extension.ExtensionPoint;
import dev.belfry.slots.extension.LeaseCount;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a plan rests on. It keeps no catalog alive, and no extension that the plan does not use.
 *
 * @param edition the number of the catalog that it was bound in
 * @param objects what it found, or did not, among the other objects of the database
 * @param systemRelations the names of those that it reads
 * @param leases those of the extensions whose code it runs
 * @param unstable the routines that it calls and that are not immutable, or may be redefined
 * @param isQuick whether every routine that it calls is quick
 * @param checkedVersion the last version of the definitions in which they all held
 */
public record Dependencies(
    long edition,
    List<TableUse> tables,
    List<ObjectUse> objects,
    List<String> systemRelations,
    List<LeaseCount> leases,
    List<Routine> unstable,
    boolean isQuick,
    BooleanSupplier hasSamePath,
    AtomicReference<@Nullable Object> checkedVersion) {
  /** A table's indexes, the first of which leads to its definition. */
  public record TableUse(List<Index> indexes, boolean writes) {}

  /** The objects that had a name. */
  public record ObjectUse(String kind, long schemaOid, String name, List<CatalogObject> found) {}

  /** Whether the extensions are still those that it was bound with, as far as it can tell. */
  public boolean holdsIn(ExtensionPoint<?, Catalog> point) {
    return edition == ExtensionLease.ANY_EDITION || edition == point.current().number();
  }

  /** Leases its extensions until {@link #release}. False, with none leased, if one has left. */
  public boolean tryLease() {
    return LeaseCount.tryAcquireAll(leases);
  }

  public void release() {
    LeaseCount.releaseAll(leases);
  }

  /** Whether a read-only transaction may run it, though it writes. */
  public boolean writesOnlyTemporaryTables() {
    List<TableUse> written = tables.stream().filter(TableUse::writes).toList();
    return !written.isEmpty()
        && written.stream()
            .allMatch(use -> SearchPath.isTemporary(use.indexes().get(0).table().schema()));
  }

  /** Locks the tables that the plan writes, and tells whether all definitions still hold. */
  @SuppressWarnings("ReferenceEquality") // the engine keeps these instances until they change
  public boolean tablesStillHold(WriteTransaction transaction) {
    if (!hasSamePath.getAsBoolean()) {
      return false;
    }
    for (int i = 0; i < tables.size(); i++) {
      if (tables.get(i).writes() && !tryLock(tables.get(i).indexes().get(0).table(), transaction)) {
        return false;
      }
    }
    Object version = transaction.definitionsVersion();
    if (version != checkedVersion.get()) {
      if (!definitionsHold(transaction)) {
        return false;
      }
      checkedVersion.set(version);
    }
    return true;
  }

  /** Whether nothing has been defined since they last held. Takes no lock. */
  @SuppressWarnings("ReferenceEquality") // the engine keeps these instances until they change
  public boolean wereJustChecked(WriteTransaction transaction) {
    return hasSamePath.getAsBoolean() && transaction.definitionsVersion() == checkedVersion.get();
  }

  /** False if it has lost its name, which another plan may then find elsewhere. */
  private static boolean tryLock(Table table, WriteTransaction transaction) {
    try {
      transaction.lockForWriting(table);
      return true;
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.UNKNOWN_TABLE)
          || transaction.findTable(table.lookupName()).isPresent()) {
        throw e;
      }
      return false;
    }
  }

  @SuppressWarnings("ReferenceEquality") // the engine keeps these instances until they change
  private boolean definitionsHold(WriteTransaction transaction) {
    for (TableUse use : tables) {
      Table table = use.indexes().get(0).table();
      if (transaction.findTable(table.lookupName()).isEmpty()
          || transaction.indexes(table) != use.indexes()) {
        return false;
      }
    }
    for (int i = 0; i < objects.size(); i++) {
      ObjectUse use = objects.get(i);
      if (!transaction.findObjects(use.kind(), use.schemaOid(), use.name()).equals(use.found())) {
        return false;
      }
    }
    return true;
  }
}
