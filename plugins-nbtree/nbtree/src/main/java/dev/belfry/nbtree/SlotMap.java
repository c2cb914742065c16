package dev.belfry.nbtree;

import java.util.BitSet;

/**
 * Says which slots of the file are free: those that nothing in memory owns, and that no checkpoint
 * which might be on disk names. Thread-safe.
 */
final class SlotMap {
  private final BitSet owned = new BitSet();
  private final BitSet named = new BitSet();
  private final BitSet taken = new BitSet();

  /** No slot below this is free. */
  private int searchFrom;

  SlotMap() {
    own(0);
  }

  /** Takes the lowest free slot, which keeps the end of the file empty. */
  synchronized int allocate() {
    searchFrom = taken.nextClearBit(searchFrom);
    own(searchFrom);
    return searchFrom;
  }

  synchronized void own(int slot) {
    owned.set(slot);
    taken.set(slot);
  }

  synchronized void release(int slot) {
    owned.clear(slot);
    if (!named.get(slot)) {
      taken.clear(slot);
      searchFrom = Math.min(searchFrom, slot);
    }
  }

  /** Protects the slots of a checkpoint whose header is about to be written. */
  synchronized void nameAlso(BitSet slots) {
    named.or(slots);
    taken.or(slots);
  }

  /** Protects the slots of the only checkpoint that a header now leads to. */
  synchronized void nameOnly(BitSet slots) {
    named.clear();
    taken.clear();
    taken.or(owned);
    nameAlso(slots);
    searchFrom = 0;
  }

  synchronized int takenCount() {
    return taken.cardinality();
  }

  /** The slot after the last that is not free. */
  synchronized int end() {
    return taken.length();
  }
}
