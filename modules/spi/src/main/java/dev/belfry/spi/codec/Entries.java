package dev.belfry.spi.codec;

import static java.util.Objects.requireNonNull;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reusable batch of one tree's entries, which {@link Field}s read. It is either a <em>view</em>
 * of chosen entries of one leaf, valid until that cursor moves, or a <em>copy</em> that holds its
 * own bytes. A view looks up offsets only once a field needs them. A value that overflows its leaf
 * is never copied, but fetched when it is read, so a batch stays small.
 */
public final class Entries {
  /** A word may be read from the start of a suffix, however short, as in a leaf. */
  private static final int PADDING = Long.BYTES;

  /** Copying this many bytes at once costs about as much as copying one entry by itself. */
  private static final int SPAN_BYTES_PER_ENTRY = 256;

  private static final int[] NO_INTS = {};

  final Slice slice = new Slice();
  byte[] bytes = Slice.NO_BYTES;
  int prefixOffset;
  int prefixLength;

  private final Tree tree;
  private @Nullable LeafCursor leaf;
  private int count;

  /** In a view of one ascending run, the number in the leaf of its first entry; otherwise -1. */
  private int runStart = -1;

  /** In any other view, the entries' numbers in the leaf. */
  private int[] slots = NO_INTS;

  private int[] suffixOffsets = NO_INTS;
  private int[] suffixLengths = NO_INTS;
  private int[] valueOffsets = NO_INTS;
  private int[] valueLengths = NO_INTS;
  private boolean suffixesKnown;
  private boolean valuesKnown;

  private byte[] own = Slice.NO_BYTES;
  private int ownLength;
  private byte[] key = Slice.NO_BYTES;
  private byte[] overflow = Slice.NO_BYTES;
  private int overflowEntry = -1;
  private int longestOverflow;

  /** An empty batch for a tree's entries. */
  public Entries(Tree tree) {
    this.tree = tree;
  }

  /** The number of entries. */
  public int count() {
    return count;
  }

  /** The heap that a copy takes. */
  public long heapBytes() {
    return own.length + 5L * Integer.BYTES * valueLengths.length;
  }

  /** The heap that it takes to fetch and decode the longest value that a copy has left out. */
  public long longValueBytes() {
    return 3L * longestOverflow;
  }

  /** Whether a value overflows its leaf, and so would be fetched when it is read. */
  public boolean hasLongValues() {
    int[] offsets = valueOffsets();
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= offsets[i];
    }
    return signs < 0;
  }

  /** Becomes an empty view of the leaf that a cursor is on. */
  public void view(LeafCursor cursor) {
    leaf = cursor;
    bytes = cursor.bytes();
    prefixOffset = cursor.prefixOffset();
    prefixLength = cursor.prefixLength();
    count = 0;
    longestOverflow = 0;
    forgetOffsets();
  }

  /** Adds the leaf's entries {@code [from, to)} to a view that has not been read yet. */
  public void addRun(int from, int to, boolean reversed) {
    int size = to - from;
    int at = count;
    if (!reversed && (at == 0 || (runStart >= 0 && runStart + at == from))) {
      runStart = from - at;
      count = at + size;
      return;
    }
    listSlots();
    slots = grown(slots, at + size);
    int[] chosen = slots;
    if (reversed) {
      for (int i = 0; i < size; i++) {
        chosen[at + i] = to - 1 - i;
      }
    } else {
      for (int i = 0; i < size; i++) {
        chosen[at + i] = from + i;
      }
    }
    count = at + size;
  }

  /** Becomes an empty copy. */
  public void clear() {
    leaf = null;
    bytes = own;
    prefixOffset = 0;
    prefixLength = 0;
    count = 0;
    ownLength = 0;
    longestOverflow = 0;
    forgetOffsets();
  }

  /** Adds an entry of a leaf to a copy that has been {@linkplain #clear cleared}. */
  public void add(LeafCursor cursor, int slot) {
    int shared = cursor.prefixLength();
    int rest = cursor.suffixLength(slot);
    int valueOffset = cursor.valueOffset(slot);
    int valueLength = valueOffset < 0 ? 0 : cursor.valueLength(slot);
    int at = ownLength;
    ownLength += shared + rest + valueLength;
    reserve(count + 1, ownLength);
    byte[] source = cursor.bytes();
    System.arraycopy(source, cursor.prefixOffset(), own, at, shared);
    System.arraycopy(source, cursor.suffixOffset(slot), own, at + shared, rest);
    if (valueOffset >= 0) {
      System.arraycopy(source, valueOffset, own, at + shared + rest, valueLength);
    } else {
      longestOverflow = Math.max(longestOverflow, cursor.valueLength(slot));
    }
    suffixOffsets[count] = at;
    suffixLengths[count] = shared + rest;
    valueOffsets[count] = valueOffset < 0 ? -1 : at + shared + rest;
    valueLengths[count] = valueLength;
    count++;
  }

  /** Turns a view into a copy of the same entries; a copy stays as it is. */
  public void detach() {
    LeafCursor cursor = leaf;
    if (cursor == null) {
      return;
    }
    int size = count;
    if (size <= 1 || !copySpan(cursor)) {
      clear();
      for (int i = 0; i < size; i++) {
        add(cursor, slot(i));
      }
    }
  }

  /** Keeps only the entries whose ascending numbers are the first {@code size} of {@code kept}. */
  public void retain(int[] kept, int size) {
    if (size == count) {
      return;
    }
    if (leaf != null) {
      listSlots();
      gather(slots, kept, size);
    } else {
      gather(suffixOffsets, kept, size);
      gather(suffixLengths, kept, size);
      gather(valueOffsets, kept, size);
      gather(valueLengths, kept, size);
    }
    count = size;
    forgetOffsets();
  }

  /** Keeps at most the first {@code size} entries. */
  public void truncate(long size) {
    count = (int) Math.min(count, size);
  }

  /** The length of an entry's key. */
  public int keyLength(int entry) {
    return prefixLength + (leaf == null ? suffixLengths[entry] : leaf.suffixLength(slot(entry)));
  }

  /** An array that starts with an entry's key, until the next key is read. */
  public byte[] loadKey(int entry) {
    int length = keyLength(entry);
    if (key.length < length) {
      key = new byte[Math.max(length, 2 * key.length)];
    }
    copyKey(entry, key, length);
    return key;
  }

  /** A copy of an entry's key. */
  public byte[] key(int entry) {
    byte[] copy = new byte[keyLength(entry)];
    copyKey(entry, copy, copy.length);
    return copy;
  }

  /** An entry's value, in an array that this batch will not change. */
  public byte[] value(int entry) {
    if (leaf != null) {
      return leaf.value(slot(entry));
    }
    int offset = valueOffsets[entry];
    return offset < 0
        ? overflow(entry)
        : Arrays.copyOfRange(bytes, offset, offset + valueLengths[entry]);
  }

  int[] suffixOffsets() {
    LeafCursor cursor = leaf;
    if (cursor != null && !suffixesKnown) {
      suffixOffsets = grown(suffixOffsets, count);
      int[] offsets = suffixOffsets;
      for (int i = 0, size = count; i < size; i++) {
        offsets[i] = cursor.suffixOffset(slot(i));
      }
      suffixesKnown = true;
    }
    return suffixOffsets;
  }

  /** Negative for a value that only {@link #overflow} has. */
  int[] valueOffsets() {
    LeafCursor cursor = leaf;
    if (cursor != null && !valuesKnown) {
      valueOffsets = grown(valueOffsets, count);
      if (runStart >= 0) {
        cursor.valueOffsets(runStart, count, valueOffsets);
      } else {
        for (int i = 0; i < count; i++) {
          valueOffsets[i] = cursor.valueOffset(slots[i]);
        }
      }
      valuesKnown = true;
    }
    return valueOffsets;
  }

  byte[] overflow(int entry) {
    if (overflowEntry != entry) {
      overflow = leaf != null ? leaf.value(slot(entry)) : requireNonNull(tree.get(key(entry)));
      overflowEntry = entry;
    }
    return overflow;
  }

  private int slot(int entry) {
    return runStart >= 0 ? runStart + entry : slots[entry];
  }

  /** Spells a run out in {@link #slots}. */
  private void listSlots() {
    if (runStart >= 0) {
      slots = grown(slots, count);
      for (int i = 0; i < count; i++) {
        slots[i] = runStart + i;
      }
      runStart = -1;
    }
  }

  private void copyKey(int entry, byte[] target, int length) {
    int offset = leaf == null ? suffixOffsets[entry] : leaf.suffixOffset(slot(entry));
    System.arraycopy(bytes, prefixOffset, target, 0, prefixLength);
    System.arraycopy(bytes, offset, target, prefixLength, length - prefixLength);
  }

  /** Copies in one piece the part of the leaf that holds the entries, if they fill enough of it. */
  private boolean copySpan(LeafCursor cursor) {
    int size = count;
    reserveEntries(size);
    int[] values = valueOffsets();
    int start = Integer.MAX_VALUE;
    int end = 0;
    for (int i = 0; i < size; i++) {
      int slot = slot(i);
      int suffixOffset = cursor.suffixOffset(slot);
      int suffixLength = cursor.suffixLength(slot);
      int valueOffset = values[i];
      int valueLength = cursor.valueLength(slot);
      if (valueOffset < 0) {
        return false;
      }
      start = Math.min(start, Math.min(suffixOffset, valueOffset));
      end = Math.max(end, Math.max(suffixOffset + suffixLength, valueOffset + valueLength));
      suffixOffsets[i] = suffixOffset;
      suffixLengths[i] = suffixLength;
      valueLengths[i] = valueLength;
    }
    int span = end - start;
    if (span > size * SPAN_BYTES_PER_ENTRY) {
      return false;
    }
    byte[] source = bytes;
    reserve(size, span + prefixLength);
    System.arraycopy(source, start, own, 0, span);
    System.arraycopy(source, prefixOffset, own, span, prefixLength);
    for (int i = 0; i < size; i++) {
      suffixOffsets[i] -= start;
      valueOffsets[i] -= start;
    }
    prefixOffset = span;
    leaf = null;
    return true;
  }

  private void reserveEntries(int entries) {
    if (valueLengths.length < entries) { // no other array is shorter
      int room = 2 * entries;
      suffixOffsets = grown(suffixOffsets, room);
      suffixLengths = grown(suffixLengths, room);
      valueOffsets = grown(valueOffsets, room);
      valueLengths = Arrays.copyOf(valueLengths, room);
    }
  }

  private void reserve(int entries, int size) {
    reserveEntries(entries);
    if (own.length < size + PADDING) {
      own = Arrays.copyOf(own, Math.max(size + PADDING, 2 * own.length));
    }
    if (bytes != own) { // storing a reference costs the collector's barrier
      bytes = own;
    }
  }

  private void forgetOffsets() {
    suffixesKnown = false;
    valuesKnown = false;
    if (overflowEntry >= 0) {
      overflowEntry = -1;
      overflow = Slice.NO_BYTES;
    }
  }

  private static void gather(int[] values, int[] kept, int size) {
    for (int i = 0; i < size; i++) {
      values[i] = values[kept[i]];
    }
  }

  private static int[] grown(int[] array, int size) {
    return array.length >= size ? array : Arrays.copyOf(array, Math.max(size, 2 * array.length));
  }
}
