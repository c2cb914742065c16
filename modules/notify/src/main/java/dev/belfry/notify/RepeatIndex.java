package dev.belfry.notify;

import com.google.common.math.IntMath;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds repeats among one transaction's entries in constant time each (N3). It is a chained hash
 * table in two arrays. Every chain runs from the newest entry to the oldest, so undoing the newest
 * is one step. The hash is seeded, so that no choice of payloads makes the chains long.
 */
final class RepeatIndex {
  private static final int OFFSET = 0;
  private static final int HASH = 1;
  private static final int OLDER = 2;
  private static final int FIELDS = 3;
  private static final int FIRST_CAPACITY = 8;

  private final long seed = ThreadLocalRandom.current().nextLong();

  /** One past the end of each chain's newest record, or 0. */
  private int[] chains;

  private int[] records;
  private int end;

  RepeatIndex(int expectedEntries) {
    int capacity = IntMath.ceilingPowerOfTwo(Math.max(FIRST_CAPACITY, expectedEntries));
    chains = new int[2 * capacity];
    records = new int[FIELDS * capacity];
  }

  /** Whether the next entry would make it grow. */
  boolean isFull() {
    return end == records.length;
  }

  long heapBytes() {
    return ((long) chains.length + records.length) * Integer.BYTES;
  }

  /** Adds the entry at {@code at}, unless it repeats an earlier one. Says whether it did. */
  boolean add(byte[] buffer, int at) {
    int hash = Entries.hash(buffer, at, seed);
    for (int link = chains[chainOf(hash)]; link != 0; link = records[link - FIELDS + OLDER]) {
      int record = link - FIELDS;
      if (records[record + HASH] == hash && Entries.same(buffer, at, records[record + OFFSET])) {
        return false;
      }
    }
    if (isFull()) {
      grow();
    }
    records[end + OFFSET] = at;
    records[end + HASH] = hash;
    link(end);
    end += FIELDS;
    return true;
  }

  /** Forgets the entries from offset {@code length} on. */
  void truncate(int length) {
    while (end > 0 && records[end - FIELDS + OFFSET] >= length) {
      end -= FIELDS;
      chains[chainOf(records[end + HASH])] = records[end + OLDER];
    }
  }

  private void grow() {
    // Small tables grow faster, because rehashing is much of a small transaction's cost.
    int factor = end < 1024 ? 4 : 2;
    int[] moreRecords = Arrays.copyOf(records, records.length * factor);
    chains = new int[chains.length * factor];
    records = moreRecords;
    for (int record = 0; record < end; record += FIELDS) {
      link(record);
    }
  }

  private void link(int record) {
    int chain = chainOf(records[record + HASH]);
    records[record + OLDER] = chains[chain];
    chains[chain] = record + FIELDS;
  }

  private int chainOf(int hash) {
    return hash & (chains.length - 1);
  }
}
