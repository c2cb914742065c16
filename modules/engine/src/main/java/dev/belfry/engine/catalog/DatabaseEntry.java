package dev.belfry.engine.catalog;

import dev.belfry.api.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A database with its tables, by look-up name, its channels and its other objects. Its id is also
 * that of its own tree.
 *
 * @param tableOfIndex the name of each index's table
 * @param tableOfOid by the OID of a table or an index, the name of that table
 * @param tablesByDependency the tables that depend on each object
 */
public record DatabaseEntry(
    long id,
    String name,
    PersistentMap<String, TableEntry> tables,
    PersistentMap<String, String> tableOfIndex,
    PersistentMap<Long, String> tableOfOid,
    OidSets<Long> tablesByDependency,
    Channels channels,
    DefinedObjects objects) {
  static DatabaseEntry empty(long id, String name) {
    return new DatabaseEntry(
        id,
        name,
        PersistentMap.empty(),
        PersistentMap.empty(),
        PersistentMap.empty(),
        OidSets.empty(),
        Channels.NONE,
        DefinedObjects.NONE);
  }

  /** The names of the tables that depend on an object. */
  public List<String> tablesDependingOn(long oid) {
    return tablesByDependency.get(oid).stream().map(tableOfOid::get).toList();
  }

  /** With a table added or replaced; with it removed if {@code table} is null. */
  DatabaseEntry with(String tableName, @Nullable TableEntry table) {
    PersistentMap<String, String> indexes = tableOfIndex;
    PersistentMap<Long, String> oids = tableOfOid;
    OidSets<Long> dependants = tablesByDependency;
    TableEntry old = tables.get(tableName);
    if (old != null) {
      for (Index index : old.allIndexes()) {
        if (tableName.equals(
            indexes.get(index.lookupName()))) { // else the same commit has reused it
          indexes = indexes.with(index.lookupName(), null);
        }
      }
      for (long oid : old.oids()) {
        oids = oids.with(oid, null);
      }
      dependants = dependants.with(old.dependencies(), old.oid(), false);
    }
    if (table != null) {
      for (Index index : table.allIndexes()) {
        indexes = indexes.with(index.lookupName(), tableName);
      }
      for (long oid : table.oids()) {
        oids = oids.with(oid, tableName);
      }
      dependants = dependants.with(table.dependencies(), table.oid(), true);
    }
    return new DatabaseEntry(
        id, name, tables.with(tableName, table), indexes, oids, dependants, channels, objects);
  }

  DatabaseEntry withChannel(String channelName, @Nullable ChannelEntry channel) {
    return with(channels.with(channelName, channel), objects);
  }

  DatabaseEntry with(Channels newChannels, DefinedObjects newObjects) {
    return new DatabaseEntry(
        id, name, tables, tableOfIndex, tableOfOid, tablesByDependency, newChannels, newObjects);
  }
}
