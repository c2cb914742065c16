package dev.belfry.storage.stage;

import dev.belfry.spi.index.LeafCursor;
import java.util.Arrays;

/** A run of a base leaf's entries merged with a run of staged changes, copied into one array. */
final class MergedLeaf {
  /** Longer staged values are left where they are, like a store's overflow values. */
  private static final int MAX_COPIED_VALUE_BYTES = 2048;

  /** What {@link LeafCursor} promises may be read past any offset. */
  private static final int SLACK_BYTES = 8;

  private static final int KEY_OFFSET = 0;
  private static final int KEY_LENGTH = 1;
  private static final int VALUE_OFFSET = 2;
  private static final int VALUE_LENGTH = 3;
  private static final int ORIGIN = 4;
  private static final int FIELDS = 5;

  private byte[] bytes = new byte[256];
  private int[] slots = new int[8 * FIELDS];
  private int used;
  private int count;
  private int nextBaseEntry;
  private int nextRank;

  void merge(
      LeafCursor base, int fromEntry, int toEntry, StagedEntries staged, int fromRank, int toRank) {
    used = 0;
    count = 0;
    nextBaseEntry = fromEntry;
    nextRank = fromRank;
    staged.forEach(fromRank, toRank, change -> mergeChange(base, toEntry, change));
    copyBaseEntries(base, toEntry);
  }

  private void mergeChange(LeafCursor base, int toEntry, Change change) {
    byte[] key = change.key();
    copyBaseEntries(base, base.lowerBound(key, key.length, nextBaseEntry, toEntry));
    if (nextBaseEntry < toEntry && Arrays.equals(base.key(nextBaseEntry), key)) {
      nextBaseEntry++;
    }
    byte[] value = change.value();
    if (value != null) {
      int keyOffset = append(key, 0, key.length);
      int valueOffset = value.length > MAX_COPIED_VALUE_BYTES ? -1 : append(value, 0, value.length);
      addSlot(keyOffset, key.length, valueOffset, value.length, ~nextRank);
    }
    nextRank++;
  }

  private void copyBaseEntries(LeafCursor base, int toEntry) {
    for (; nextBaseEntry < toEntry; nextBaseEntry++) {
      int entry = nextBaseEntry;
      int keyOffset = append(base.bytes(), base.prefixOffset(), base.prefixLength());
      append(base.bytes(), base.suffixOffset(entry), base.suffixLength(entry));
      int keyLength = used - keyOffset;
      int valueLength = base.valueLength(entry);
      int baseOffset = base.valueOffset(entry);
      int valueOffset = baseOffset < 0 ? -1 : append(base.bytes(), baseOffset, valueLength);
      addSlot(keyOffset, keyLength, valueOffset, valueLength, entry);
    }
  }

  private int append(byte[] source, int offset, int length) {
    if (used + length + SLACK_BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (used + length + SLACK_BYTES));
    }
    System.arraycopy(source, offset, bytes, used, length);
    used += length;
    return used - length;
  }

  private void addSlot(int keyOffset, int keyLength, int valueOffset, int valueLength, int origin) {
    int slot = count++ * FIELDS;
    if (slot == slots.length) {
      slots = Arrays.copyOf(slots, 2 * slot);
    }
    slots[slot + KEY_OFFSET] = keyOffset;
    slots[slot + KEY_LENGTH] = keyLength;
    slots[slot + VALUE_OFFSET] = valueOffset;
    slots[slot + VALUE_LENGTH] = valueLength;
    slots[slot + ORIGIN] = origin;
  }

  int count() {
    return count;
  }

  byte[] bytes() {
    return bytes;
  }

  int keyOffset(int entry) {
    return slots[entry * FIELDS + KEY_OFFSET];
  }

  int keyLength(int entry) {
    return slots[entry * FIELDS + KEY_LENGTH];
  }

  int valueOffset(int entry) {
    return slots[entry * FIELDS + VALUE_OFFSET];
  }

  int valueLength(int entry) {
    return slots[entry * FIELDS + VALUE_LENGTH];
  }

  /** The base leaf's entry that this one copies, or the complement of a staged change's rank. */
  int origin(int entry) {
    return slots[entry * FIELDS + ORIGIN];
  }

  int lowerBound(byte[] key, int length, int from, int to) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int start = keyOffset(middle);
      if (Arrays.compareUnsigned(bytes, start, start + keyLength(middle), key, 0, length) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
