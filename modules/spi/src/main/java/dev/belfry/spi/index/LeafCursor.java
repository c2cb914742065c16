package dev.belfry.spi.index;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Reads one leaf of a tree at a time, in place. For one thread at a time. A move to a page that is
 * damaged or cannot be read fails with a {@link dev.belfry.api.BelfryException}.
 *
 * <p>The leaves divide the whole key space without gaps: each covers its low key up to, but not
 * including, its high key. So an empty tree has one leaf, and any leaf may be empty. Low and high
 * keys are separators, which may be cut off anywhere and need not be the key of any entry.
 *
 * <p>The key of entry {@code i} is the leaf's prefix followed by that entry's suffix. Both, and the
 * value unless it overflows, lie in {@link #bytes}, which stays unchanged until the cursor moves or
 * is released and must never be written to. At least 8 readable bytes follow the start of each.
 */
@ConsumerType
public interface LeafCursor extends AutoCloseable {
  /** The id that stands for no leaf. */
  long NO_LEAF = -1;

  /** A store's leaf ids are below this, which leaves the engine room to subdivide them. */
  long LEAF_ID_LIMIT = 1L << 39;

  /** Descends from the root to the leaf that covers a key. An empty key gives the first leaf. */
  void seek(byte[] key, int length);

  /** Descends to the last leaf whose low key is below a key; to the first if there is none. */
  void seekBefore(byte[] key, int length);

  /** Descends to the last leaf. */
  void seekLast();

  /** Goes straight to a leaf whose id any cursor on this tree has given. */
  void moveTo(long leafId);

  /**
   * Looks for each of the keys {@code [from, to)} in turn. For one that exists, it goes to the leaf
   * and passes the entry's number to {@code found}. A store can overlap the cache misses of keys
   * that it is given together. Afterwards the cursor is on any leaf or none.
   */
  default void findAll(byte[][] keys, int from, int to, IntConsumer found) {
    for (int i = from; i < to; i++) {
      byte[] key = keys[i];
      if (i == from || locate(key, key.length) != 0) {
        seek(key, key.length);
      }
      int entry = lowerBound(key, key.length, 0, count());
      if (entry < count() && Arrays.equals(key(entry), key)) {
        found.accept(entry);
      }
    }
  }

  /** This leaf's id. */
  long leafId();

  /** The right sibling's id, or {@link #NO_LEAF}. */
  long nextLeafId();

  /** The left sibling's id, or {@link #NO_LEAF}. */
  long previousLeafId();

  /** A copy of the low key, which is the left sibling's high key; null on the first leaf. */
  byte @Nullable [] lowKey();

  /** A copy of the high key; null on the last leaf. */
  byte @Nullable [] highKey();

  /**
   * Where a key lies: negative below the low key, 0 within the leaf, positive from the high key.
   */
  int locate(byte[] key, int length);

  /** What {@link #locate(byte[], int)} gives for a leaf with these low and high keys. */
  static int locateBetween(byte @Nullable [] low, byte @Nullable [] high, byte[] key, int length) {
    if (low != null && Arrays.compareUnsigned(key, 0, length, low, 0, low.length) < 0) {
      return -1;
    }
    return high != null && Arrays.compareUnsigned(key, 0, length, high, 0, high.length) >= 0
        ? 1
        : 0;
  }

  /** The number of entries. */
  int count();

  /**
   * The first entry in {@code [from, to)} whose key is not below {@code key}, or else {@code to}.
   * The key may lie outside the leaf.
   */
  int lowerBound(byte[] key, int length, int from, int to);

  /** The array that the offsets refer to. */
  byte[] bytes();

  /** Where the bytes start that all this leaf's keys begin with. */
  int prefixOffset();

  /** How many such bytes there are; perhaps none. */
  int prefixLength();

  /** Where the rest of an entry's key starts. */
  int suffixOffset(int entry);

  /** How long the rest of an entry's key is. */
  int suffixLength(int entry);

  /** Where an entry's value starts; negative if it overflows, and only {@link #value} has it. */
  int valueOffset(int entry);

  /**
   * Puts the {@link #valueOffset} of {@code count} entries from {@code first} on at the start of
   * {@code offsets}. The caller is about to read those values.
   */
  default void valueOffsets(int first, int count, int[] offsets) {
    for (int i = 0; i < count; i++) {
      offsets[i] = valueOffset(first + i);
    }
  }

  /** How long an entry's value is. */
  int valueLength(int entry);

  /** A copy of an entry's value. */
  byte[] value(int entry);

  /** A copy of an entry's whole key. */
  default byte[] key(int entry) {
    int prefixLength = prefixLength();
    int suffixLength = suffixLength(entry);
    byte[] key = new byte[prefixLength + suffixLength];
    System.arraycopy(bytes(), prefixOffset(), key, 0, prefixLength);
    System.arraycopy(bytes(), suffixOffset(entry), key, prefixLength, suffixLength);
    return key;
  }

  /**
   * Lets go of the leaf, so that its memory can be reused. The cursor may be moved again
   * afterwards; call this before it is left idle.
   */
  @Override
  void close();
}
