package dev.belfry.sql.catalog;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.WriteTransaction;
import java.util.List;

/** What SQL may have said of a table that the engine need not know. Each is a part of the table. */
public enum TableTrait {
  /** Is only kept: its rows are logged like any others. */
  UNLOGGED,
  DROPPED_AT_COMMIT,
  EMPTIED_AT_COMMIT,
  /** Of a materialized view that cannot be read until it is refreshed. */
  UNPOPULATED,
  /** There are no policies, so it keeps out all but its owner. */
  ROW_SECURITY,
  /** That keeps out its owner too. */
  FORCED_ROW_SECURITY;

  public static final String KIND = "trait";

  public boolean isOn(ReadTransaction transaction, long tableOid) {
    return !transaction.findObjects(KIND, tableOid, name()).isEmpty();
  }

  public void set(WriteTransaction transaction, long tableOid, boolean on) {
    List<CatalogObject> found = transaction.findObjects(KIND, tableOid, name());
    if (!on) {
      found.forEach(trait -> transaction.dropObject(trait.oid()));
    } else if (found.isEmpty()) {
      transaction.create(ObjectDefinition.of(KIND, tableOid, name()));
    }
  }
}
