package dev.belfry.engine.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A database with its tables, by name, and its channels. Its id is also that of its own tree. */
public record DatabaseEntry(
    long id, String name, Map<String, TableEntry> tables, Channels channels) {
  /** With a table added or replaced; with it removed if {@code table} is null. */
  DatabaseEntry with(String tableName, @Nullable TableEntry table) {
    Map<String, TableEntry> changed = new HashMap<>(tables);
    changed.compute(tableName, (key, old) -> table);
    return new DatabaseEntry(id, name, changed, channels);
  }

  DatabaseEntry withChannels(Map<String, Optional<ChannelEntry>> changes) {
    return new DatabaseEntry(id, name, tables, channels.with(changes));
  }
}
