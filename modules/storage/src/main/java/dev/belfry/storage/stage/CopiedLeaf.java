package dev.belfry.storage.stage;

import dev.belfry.spi.index.LeafCursor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A cursor whose leaf is merged from several, and so is copied into an array of its own. */
abstract class CopiedLeaf implements LeafCursor {
  /** The offset of a value that was too long to copy, like a store's overflow values. */
  static final int NOT_COPIED = -1;

  /** What {@link LeafCursor} promises may be read past any offset. */
  private static final int SLACK_BYTES = 8;

  private static final int KEY_OFFSET = 0;
  private static final int KEY_LENGTH = 1;
  private static final int VALUE_OFFSET = 2;
  private static final int VALUE_LENGTH = 3;
  private static final int FIELDS = 4;

  long leafId = NO_LEAF;
  long nextLeafId = NO_LEAF;
  byte @Nullable [] lowKey;
  byte @Nullable [] highKey;

  private byte[] bytes = new byte[256];
  private int[] slots = new int[8 * FIELDS];
  private int used;
  private int count;

  /** Looks up a value that was not copied. */
  abstract byte[] fetch(byte[] key);

  final void clear() {
    used = 0;
    count = 0;
  }

  /** Appends an entry with a value of {@code valueLength}, and returns that value's offset. */
  final int copy(LeafCursor source, int entry, int valueLength) {
    int keyOffset = append(source.bytes(), source.prefixOffset(), source.prefixLength());
    append(source.bytes(), source.suffixOffset(entry), source.suffixLength(entry));
    int keyLength = used - keyOffset;
    int from = source.valueOffset(entry);
    int valueOffset = NOT_COPIED;
    if (from >= 0) {
      // A value may be one byte longer than its source, which the slack has room for.
      valueOffset = append(source.bytes(), from, Math.min(valueLength, source.valueLength(entry)));
      used = valueOffset + valueLength;
    }
    addSlot(keyOffset, keyLength, valueOffset, valueLength);
    return valueOffset;
  }

  final void add(byte[] key, byte[] value, boolean copiesValue) {
    int keyOffset = append(key, 0, key.length);
    int valueOffset = copiesValue ? append(value, 0, value.length) : NOT_COPIED;
    addSlot(keyOffset, key.length, valueOffset, value.length);
  }

  /** The entry of a source's leaf at which this leaf starts. */
  final int startIn(LeafCursor source) {
    return lowKey == null ? 0 : source.lowerBound(lowKey, lowKey.length, 0, source.count());
  }

  final int endIn(LeafCursor source) {
    int all = source.count();
    return highKey == null ? all : source.lowerBound(highKey, highKey.length, 0, all);
  }

  /** The order of high keys, in which the open end comes last. */
  static int compareHighKeys(byte @Nullable [] one, byte @Nullable [] other) {
    int order = Arrays.compareUnsigned(one, other);
    return one == null || other == null ? -order : order;
  }

  private int append(byte[] source, int offset, int length) {
    if (used + length + SLACK_BYTES >= bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (used + length + SLACK_BYTES));
    }
    System.arraycopy(source, offset, bytes, used, length);
    used += length;
    return used - length;
  }

  private void addSlot(int keyOffset, int keyLength, int valueOffset, int valueLength) {
    int slot = count++ * FIELDS;
    if (slot == slots.length) {
      slots = Arrays.copyOf(slots, 2 * slot);
    }
    slots[slot + KEY_OFFSET] = keyOffset;
    slots[slot + KEY_LENGTH] = keyLength;
    slots[slot + VALUE_OFFSET] = valueOffset;
    slots[slot + VALUE_LENGTH] = valueLength;
  }

  @Override
  public final long leafId() {
    return leafId;
  }

  @Override
  public final long nextLeafId() {
    return nextLeafId;
  }

  @Override
  public final byte @Nullable [] lowKey() {
    return lowKey == null ? null : lowKey.clone();
  }

  @Override
  public final byte @Nullable [] highKey() {
    return highKey == null ? null : highKey.clone();
  }

  @Override
  public final int locate(byte[] key, int length) {
    return LeafCursor.locateBetween(lowKey, highKey, key, length);
  }

  @Override
  public final int count() {
    return count;
  }

  @Override
  public final int lowerBound(byte[] key, int length, int from, int to) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int start = suffixOffset(middle);
      if (Arrays.compareUnsigned(bytes, start, start + suffixLength(middle), key, 0, length) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public final byte[] bytes() {
    return bytes;
  }

  @Override
  public final int prefixOffset() {
    return 0;
  }

  @Override
  public final int prefixLength() {
    return 0;
  }

  @Override
  public final int suffixOffset(int entry) {
    return slots[entry * FIELDS + KEY_OFFSET];
  }

  @Override
  public final int suffixLength(int entry) {
    return slots[entry * FIELDS + KEY_LENGTH];
  }

  @Override
  public final int valueOffset(int entry) {
    return slots[entry * FIELDS + VALUE_OFFSET];
  }

  @Override
  public final int valueLength(int entry) {
    return slots[entry * FIELDS + VALUE_LENGTH];
  }

  @Override
  public final byte[] value(int entry) {
    int offset = valueOffset(entry);
    return offset == NOT_COPIED
        ? fetch(key(entry))
        : Arrays.copyOfRange(bytes, offset, offset + valueLength(entry));
  }
}
