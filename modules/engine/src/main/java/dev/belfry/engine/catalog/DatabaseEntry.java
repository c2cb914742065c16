package dev.belfry.engine.catalog;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database and its tables, by name. */
public record DatabaseEntry(long id, String name, Map<String, TableEntry> tables) {
  /** With a table added or replaced; with it removed if {@code table} is null. */
  DatabaseEntry with(String tableName, @Nullable TableEntry table) {
    Map<String, TableEntry> changed = new HashMap<>(tables);
    changed.compute(tableName, (key, old) -> table);
    return new DatabaseEntry(id, name, changed);
  }
}
