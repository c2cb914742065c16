package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.PersistentMap;
import dev.belfry.engine.catalog.TableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a transaction has defined or dropped, found without a look at each. Immutable.
 *
 * @param byName new definitions; an empty one for a table that it dropped
 * @param names for each {@linkplain #keysOf key}, the names of the tables that have it
 */
record StagedTables(
    PersistentMap<String, Optional<TableEntry>> byName,
    PersistentMap<Object, PersistentMap<String, Boolean>> names) {
  static final StagedTables NONE = new StagedTables(PersistentMap.empty(), PersistentMap.empty());

  /** With a table's new definition, or for null with its drop. */
  StagedTables with(String name, @Nullable TableEntry table) {
    TableEntry old = byName.getOrDefault(name, Optional.empty()).orElse(null);
    PersistentMap<Object, PersistentMap<String, Boolean>> changed = names;
    for (Object key : keysOf(old)) {
      PersistentMap<String, Boolean> left =
          changed.getOrDefault(key, PersistentMap.empty()).with(name, null);
      changed = changed.with(key, left.isEmpty() ? null : left);
    }
    for (Object key : keysOf(table)) {
      changed =
          changed.with(key, changed.getOrDefault(key, PersistentMap.empty()).with(name, true));
    }
    return new StagedTables(byName.with(name, Optional.ofNullable(table)), changed);
  }

  /** The names of those that have this OID, or have an index with it. */
  Stream<String> withOid(long oid) {
    return having(oid);
  }

  Stream<String> withIndex(String lookupName) {
    return having(lookupName);
  }

  Stream<String> dependingOn(long oid) {
    return having(List.of(oid));
  }

  private Stream<String> having(Object key) {
    PersistentMap<String, Boolean> found = names.get(key);
    return found == null ? Stream.empty() : found.keySet().stream();
  }

  /** Its OIDs, its indexes' names, and in a list of one each OID that it depends on. */
  private static List<Object> keysOf(@Nullable TableEntry table) {
    List<Object> keys = new ArrayList<>();
    if (table != null) {
      keys.addAll(table.oids());
      table.allIndexes().forEach(index -> keys.add(index.lookupName()));
      table.dependencies().forEach(oid -> keys.add(List.of(oid)));
    }
    return keys;
  }
}
