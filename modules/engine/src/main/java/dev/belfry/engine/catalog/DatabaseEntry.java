package dev.belfry.engine.catalog;

import dev.belfry.api.Index;
import org.jspecify.annotations.Nullable;

/**
 * A database with its tables, by name, and its channels. Its id is also that of its own tree.
 *
 * @param tableOfIndex the name of each index's table
 */
public record DatabaseEntry(
    long id,
    String name,
    PersistentMap<String, TableEntry> tables,
    PersistentMap<String, String> tableOfIndex,
    Channels channels) {
  static DatabaseEntry empty(long id, String name) {
    return new DatabaseEntry(id, name, PersistentMap.empty(), PersistentMap.empty(), Channels.NONE);
  }

  /** With a table added or replaced; with it removed if {@code table} is null. */
  DatabaseEntry with(String tableName, @Nullable TableEntry table) {
    PersistentMap<String, String> indexes = tableOfIndex;
    TableEntry old = tables.get(tableName);
    if (old != null) {
      for (Index index : old.allIndexes()) {
        if (tableName.equals(indexes.get(index.name()))) { // else the same commit has reused it
          indexes = indexes.with(index.name(), null);
        }
      }
    }
    if (table != null) {
      for (Index index : table.allIndexes()) {
        indexes = indexes.with(index.name(), tableName);
      }
    }
    return new DatabaseEntry(id, name, tables.with(tableName, table), indexes, channels);
  }

  DatabaseEntry withChannel(String channelName, @Nullable ChannelEntry channel) {
    return new DatabaseEntry(id, name, tables, tableOfIndex, channels.with(channelName, channel));
  }
}
