package dev.belfry.engine.session;

import dev.belfry.engine.catalog.Catalog;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A Bloom filter of the channel names that may have a definition, in any database. It spares a
 * plain notification two walks through the catalog, which would be a tenth of its cost. A name is
 * added before its creation can commit, and stays. Thread-safe.
 */
final class DefinedNames {
  /** 8 KiB, in which 1,000 names make 1.5% of all others ask the catalog needlessly. */
  private static final int WORDS = 1024;

  private final AtomicLongArray bits = new AtomicLongArray(WORDS);

  DefinedNames(Catalog catalog) {
    addAll(catalog);
  }

  void addAll(Catalog catalog) {
    catalog
        .databases()
        .forEach(database -> database.channels().all().forEach(channel -> add(channel.name())));
  }

  void add(String name) {
    int hash = name.hashCode();
    bits.accumulateAndGet(wordOf(hash), 1L << hash, (word, bit) -> word | bit);
  }

  boolean mayHave(String name) {
    int hash = name.hashCode();
    return (bits.get(wordOf(hash)) & (1L << hash)) != 0;
  }

  boolean mayHaveAny(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      if (mayHave(names.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** A shift uses the hash's low six bits, so the word comes from those above. */
  private static int wordOf(int hash) {
    return (hash >>> 6) & (WORDS - 1);
  }
}
