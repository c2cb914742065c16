package dev.belfry.engine.catalog;

import java.util.List;
import java.util.Set;

/** A set of OIDs for each key. A changed copy shares nearly all with it. */
public record OidSets<K>(PersistentMap<K, PersistentMap<Long, Boolean>> sets) {
  static <K> OidSets<K> empty() {
    return new OidSets<>(PersistentMap.empty());
  }

  Set<Long> get(K key) {
    return sets.getOrDefault(key, PersistentMap.empty()).keySet();
  }

  /** With an OID put into the sets of these keys, or taken out of them. */
  OidSets<K> with(List<K> keys, long oid, boolean present) {
    PersistentMap<K, PersistentMap<Long, Boolean>> changed = sets;
    for (K key : keys) {
      PersistentMap<Long, Boolean> set =
          changed.getOrDefault(key, PersistentMap.empty()).with(oid, present ? true : null);
      changed = changed.with(key, set.isEmpty() ? null : set);
    }
    return new OidSets<>(changed);
  }
}
