package dev.belfry.sql.catalog;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.slots.extension.LeaseCount;
import java.util.List;

/**
 * What a plan rests on. It keeps no catalog alive, and no extension that the plan does not use.
 *
 * @param edition the number of the catalog that it was bound in
 * @param objects what it found, or did not, among the other objects of the database
 * @param leases those of the extensions whose code it runs
 * @param isQuick whether every routine that it calls is quick
 */
public record Dependencies(
    long edition,
    List<TableUse> tables,
    List<ObjectUse> objects,
    List<LeaseCount> leases,
    boolean isQuick) {
  /** A table's indexes, the first of which leads to its definition. */
  public record TableUse(List<Index> indexes, boolean writes) {}

  /** The objects that had a name. */
  public record ObjectUse(String kind, long schemaOid, String name, List<CatalogObject> found) {}

  /** Locks the tables that the plan writes, and tells whether all definitions still hold. */
  @SuppressWarnings("ReferenceEquality") // the engine keeps these instances until they change
  public boolean tablesStillHold(WriteTransaction transaction) {
    for (int i = 0; i < tables.size(); i++) {
      TableUse use = tables.get(i);
      Table table = use.indexes().get(0).table();
      if (use.writes()) {
        transaction.lockForWriting(table);
      }
      if (transaction.indexes(table) != use.indexes()) {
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
