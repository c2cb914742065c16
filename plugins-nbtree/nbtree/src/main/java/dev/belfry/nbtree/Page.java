package dev.belfry.nbtree;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The format of a tree's page, read and changed in place. Numbers are little-endian.
 *
 * <pre>
 *  0 level:2  count:2  prefix length:2  next insert:2  low key length:2  high key length:2
 * 12 a leaf's left link:4 and right link:4, or an inner page's first child:8
 * 20 hints 1 to 15, each  head:4
 * 80 the prefix of all keys, padded to a multiple of 8
 *    slot -1, whose offset is where the cells end
 *    slots 0 to count-1, each  offset:2  suffix length and overflow flag:2  head:4
 *    free space
 *    cells count-1 down to 0, each  suffix  value
 *    low key  high key  padding:8
 * </pre>
 *
 * <p>Cells are contiguous and in order, so a cell ends where the one before it starts. A head is a
 * suffix's first four bytes, which settle most comparisons without a visit to the cell. Hint
 * {@code h} repeats the head of entry {@code h * count / 16}, so that a search of a cold page loads
 * only a sixteenth of its slots. An inner page's values are children, each {@code page id:4 leaves
 * below:4}; entry {@code i} holds the low key of child {@code i + 1}. A low or high key of no bytes
 * is an open end.
 */
final class Page {
  static final int BYTES = 8192;
  static final int NONE = -1;
  static final int SLOT_BYTES = 8;
  static final int MAX_ENTRIES = BYTES / SLOT_BYTES;
  static final int CHILD_BYTES = 8;
  static final int FIRST_CHILD_AT = 12;
  static final int PREFIX_AT = 80;

  /** Cursors may read a word at the start of any key or value. */
  static final int END = BYTES - Long.BYTES;

  /** A key and value of this size fit a leaf beside the longest low and high keys. */
  static final int MAX_INLINE_BYTES = 4000;

  /** The hints divide the entries into this many stretches. */
  static final int STRETCHES = 16;

  /** The steps in which a key's place within a leaf is guessed. */
  static final int PLACES = 1 << 12;

  private static final int LEVEL_AT = 0;
  private static final int COUNT_AT = 2;
  private static final int PREFIX_LENGTH_AT = 4;
  private static final int NEXT_INSERT_AT = 6;
  private static final int LOW_LENGTH_AT = 8;
  private static final int HIGH_LENGTH_AT = 10;
  private static final int LEFT_AT = 12;
  private static final int RIGHT_AT = 16;
  private static final int HINTS_AT = 20;
  private static final int OVERFLOW_FLAG = 0x8000;

  /** Copying is fast from the first call, where filling waits for the optimizing compiler. */
  private static final byte[] ZEROS = new byte[BYTES];

  private static final VarHandle CHAR = view(char[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);
  private static final VarHandle HEAD =
      MethodHandles.byteArrayViewVarHandle(int[].class, BIG_ENDIAN);
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, BIG_ENDIAN);

  private Page() {}

  /** Makes an empty page without links, whose prefix is the start of {@code key}. */
  static void format(
      byte[] page, int level, byte[] key, int keyAt, int prefixLength, byte[] low, byte[] high) {
    System.arraycopy(ZEROS, 0, page, 0, BYTES);
    setShort(page, LEVEL_AT, level);
    setShort(page, PREFIX_LENGTH_AT, prefixLength);
    setShort(page, NEXT_INSERT_AT, NONE);
    setShort(page, LOW_LENGTH_AT, low.length);
    setShort(page, HIGH_LENGTH_AT, high.length);
    System.arraycopy(key, keyAt, page, PREFIX_AT, prefixLength);
    System.arraycopy(low, 0, page, lowAt(page), low.length);
    System.arraycopy(high, 0, page, highAt(page), high.length);
    setShort(page, slots(page) - SLOT_BYTES, lowAt(page));
    setLeft(page, NONE);
    setRight(page, NONE);
  }

  /** Makes the only leaf of an empty tree. */
  static void formatEmpty(byte[] page) {
    format(page, 0, page, 0, 0, Run.NO_KEY, Run.NO_KEY);
  }

  static int level(byte[] page) {
    return getShort(page, LEVEL_AT);
  }

  static int count(byte[] page) {
    return getShort(page, COUNT_AT);
  }

  static int prefixLength(byte[] page) {
    return getShort(page, PREFIX_LENGTH_AT);
  }

  /** The position just after the last insertion, which is where an ascending run would go on. */
  static int nextInsert(byte[] page) {
    return getShort(page, NEXT_INSERT_AT);
  }

  static void setNextInsert(byte[] page, int entry) {
    setShort(page, NEXT_INSERT_AT, entry);
  }

  static int left(byte[] page) {
    return getInt(page, LEFT_AT);
  }

  static int right(byte[] page) {
    return getInt(page, RIGHT_AT);
  }

  static void setLeft(byte[] page, int pageId) {
    setInt(page, LEFT_AT, pageId);
  }

  static void setRight(byte[] page, int pageId) {
    setInt(page, RIGHT_AT, pageId);
  }

  static byte[] lowKey(byte[] page) {
    return Arrays.copyOfRange(page, lowAt(page), highAt(page));
  }

  static byte[] highKey(byte[] page) {
    return Arrays.copyOfRange(page, highAt(page), END);
  }

  /** Negative below a leaf's low key, positive from its high key, and otherwise 0. */
  static int locate(byte[] page, byte[] key, int length) {
    int highAt = highAt(page);
    if (highAt < END && Arrays.compareUnsigned(key, 0, length, page, highAt, END) >= 0) {
      return 1;
    }
    return Arrays.compareUnsigned(key, 0, length, page, lowAt(page), highAt) < 0 ? -1 : 0;
  }

  /** Where slot 0 is. The accessors below take this, so that loops look it up once. */
  static int slots(byte[] page) {
    return slotsAfterPrefix(prefixLength(page));
  }

  static int slotsAfterPrefix(int prefixLength) {
    return ((PREFIX_AT + prefixLength + SLOT_BYTES - 1) & -SLOT_BYTES) + SLOT_BYTES;
  }

  static int suffixAt(byte[] page, int slots, int entry) {
    return getShort(page, slots + entry * SLOT_BYTES);
  }

  static int suffixLength(byte[] page, int slots, int entry) {
    return lengthAndFlag(page, slots, entry) & ~OVERFLOW_FLAG;
  }

  /** Whether the cell holds an {@link Overflow} reference in place of its value. */
  static boolean overflows(byte[] page, int slots, int entry) {
    return lengthAndFlag(page, slots, entry) >= OVERFLOW_FLAG;
  }

  static int valueAt(byte[] page, int slots, int entry) {
    return suffixAt(page, slots, entry) + suffixLength(page, slots, entry);
  }

  /** Where the values of {@code count} entries start; negative for those that overflow. */
  static void valuesAt(byte[] page, int slots, int first, int count, int[] offsets) {
    int at = slots + first * SLOT_BYTES;
    for (int i = 0; i < count; i++) {
      int slot = getInt(page, at + i * SLOT_BYTES);
      // The overflow flag is the sign bit, which the shift spreads over the whole number.
      offsets[i] = ((char) slot + (slot >>> Short.SIZE)) | (slot >> (Integer.SIZE - 1));
    }
  }

  static int cellEnd(byte[] page, int slots, int entry) {
    return suffixAt(page, slots, entry - 1);
  }

  static byte[] key(byte[] page, int entry) {
    int slots = slots(page);
    int prefixLength = prefixLength(page);
    int suffixLength = suffixLength(page, slots, entry);
    byte[] key = Arrays.copyOfRange(page, PREFIX_AT, PREFIX_AT + prefixLength + suffixLength);
    System.arraycopy(page, suffixAt(page, slots, entry), key, prefixLength, suffixLength);
    return key;
  }

  /** A copy of what follows the suffix in a cell. */
  static byte[] cellValue(byte[] page, int entry) {
    int slots = slots(page);
    return Arrays.copyOfRange(page, valueAt(page, slots, entry), cellEnd(page, slots, entry));
  }

  static int usedBytes(byte[] page) {
    int slots = slots(page);
    int count = count(page);
    return slots + count * SLOT_BYTES + BYTES - cellEnd(page, slots, count);
  }

  static int childId(byte[] page, int child) {
    return getInt(page, childAt(page, child));
  }

  static int childLeaves(byte[] page, int child) {
    return getInt(page, childAt(page, child) + Integer.BYTES);
  }

  static void addChildLeaves(byte[] page, int child, int added) {
    setInt(page, childAt(page, child) + Integer.BYTES, childLeaves(page, child) + added);
  }

  static int childAt(byte[] page, int child) {
    return child == 0 ? FIRST_CHILD_AT : valueAt(page, slots(page), child - 1);
  }

  /** The last child whose low key is below the key or, if inclusive, equal to it. */
  static int childOf(byte[] page, byte[] key, int length, boolean inclusive) {
    int found = search(page, key, length, 0, count(page));
    return found < 0 ? ~found : inclusive ? found + 1 : found;
  }

  /**
   * How far a key lies from its child's low key towards the next, of {@link #PLACES}. It is a guess
   * from the heads, and 0 where they do not tell.
   */
  static int placeInChild(byte[] page, int child, byte[] key, int length) {
    if (child == 0 || child == count(page)) {
      return 0;
    }
    int prefixLength = prefixLength(page);
    int slots = slotsAfterPrefix(prefixLength);
    long low = headAt(page, slots, child - 1);
    float span = headAt(page, slots, child) - low + 1;
    return (int) ((head(key, prefixLength, length - prefixLength) - low) / span * (PLACES - 1));
  }

  static int lowerBound(byte[] page, byte[] key, int length, int from, int to) {
    int found = search(page, key, length, from, to);
    return found < 0 ? ~found : found;
  }

  /** The key's entry in {@code [from, to)}, or the complement of the place where it would go. */
  static int search(byte[] page, byte[] key, int length, int from, int to) {
    int prefixLength = prefixLength(page);
    int side = comparePrefix(page, prefixLength, key, 0, length);
    if (side != 0) {
      return side < 0 ? ~from : ~to;
    }
    int slots = slotsAfterPrefix(prefixLength);
    int suffixLength = length - prefixLength;
    long head = head(key, prefixLength, suffixLength);
    int low = from;
    int high = to;
    if (to - from > STRETCHES) {
      int count = count(page);
      int below = hintsBelow(page, head);
      int above = below + 1;
      while (above < STRETCHES && getInt(page, hintAt(above)) == (int) head) {
        above++;
      }
      low = Math.max(from, Math.min(to, below * count / STRETCHES));
      high = Math.min(to, above * count / STRETCHES);
    }
    low = firstHeadFrom(page, slots, head, low, high);
    // Nearly always the first comparison settles it; only equal heads need more.
    for (int middle = low; low < high; middle = (low + high) >>> 1) {
      long order = headAt(page, slots, middle) - head;
      if (order == 0) {
        int stored = suffixLength(page, slots, middle);
        int at = suffixAt(page, slots, middle);
        order = Math.min(stored, suffixLength) <= Integer.BYTES
            ? stored - suffixLength
            : Arrays.compareUnsigned(page, at, at + stored, key, prefixLength, length);
        if (order == 0) {
          return middle;
        }
      }
      if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return ~low;
  }

  /** The stretch in which a search for this key would start. */
  static int stretchOf(byte[] page, byte[] key) {
    int prefixLength = prefixLength(page);
    return hintsBelow(page, head(key, prefixLength, key.length - prefixLength));
  }

  /** About where a search for a key would begin to compare whole keys. Reads no cell. */
  static int firstWithHeadOf(byte[] page, byte[] key) {
    int prefixLength = prefixLength(page);
    int count = count(page);
    long head = head(key, prefixLength, key.length - prefixLength);
    int below = count > STRETCHES ? hintsBelow(page, head) : 0;
    int end = count > STRETCHES ? (below + 1) * count / STRETCHES : count;
    return firstHeadFrom(
        page, slotsAfterPrefix(prefixLength), head, below * count / STRETCHES, end);
  }

  /** Whether there is such an entry, and it has a key's head. */
  static boolean hasHeadOf(byte[] page, int entry, byte[] key) {
    int prefixLength = prefixLength(page);
    return entry < count(page)
        && headAt(page, slotsAfterPrefix(prefixLength), entry)
            == head(key, prefixLength, key.length - prefixLength);
  }

  /** Whether a key has this page's prefix, and its entry fits the free space. */
  static boolean accepts(byte[] page, byte[] key, int keyAt, int keyLength, int valueLength) {
    int prefixLength = prefixLength(page);
    return usedBytes(page) + SLOT_BYTES + keyLength - prefixLength + valueLength <= BYTES
        && comparePrefix(page, prefixLength, key, keyAt, keyLength) == 0;
  }

  /** Inserts an entry that the page {@link #accepts}, and returns where its value is to go. */
  static int insert(
      byte[] page,
      int entry,
      byte[] key,
      int keyAt,
      int keyLength,
      int valueLength,
      boolean overflows) {
    int prefixLength = prefixLength(page);
    int slots = slotsAfterPrefix(prefixLength);
    int count = count(page);
    int suffixLength = keyLength - prefixLength;
    int size = suffixLength + valueLength;
    int end = cellEnd(page, slots, entry);
    int bottom = cellEnd(page, slots, count);
    System.arraycopy(page, bottom, page, bottom - size, end - bottom);
    for (int at = slots + count * SLOT_BYTES; at > slots + entry * SLOT_BYTES; at -= SLOT_BYTES) {
      LONG.set(page, at, (long) LONG.get(page, at - SLOT_BYTES) - size);
    }
    System.arraycopy(key, keyAt + prefixLength, page, end - size, suffixLength);
    setSlot(page, slots, entry, end - size, suffixLength, overflows);
    setCount(page, count + 1);
    setNextInsert(page, entry + 1);
    return end - valueLength;
  }

  /** Describes a cell that is already in place. */
  static void setSlot(
      byte[] page, int slots, int entry, int suffixAt, int suffixLength, boolean overflows) {
    long lengthAndFlag = overflows ? suffixLength | OVERFLOW_FLAG : suffixLength;
    LONG.set(
        page,
        slots + entry * SLOT_BYTES,
        (head(page, suffixAt, suffixLength) << Integer.SIZE)
            | (lengthAndFlag << Short.SIZE)
            | suffixAt);
  }

  /** Ends a change, once the slots are in place. */
  static void setCount(byte[] page, int count) {
    setShort(page, COUNT_AT, count);
    int slots = slots(page);
    for (int hint = 1; hint < STRETCHES; hint++) {
      setInt(
          page, hintAt(hint), count == 0 ? 0 : (int) headAt(page, slots, hint * count / STRETCHES));
    }
  }

  static void remove(byte[] page, int entry) {
    int slots = slots(page);
    int count = count(page) - 1;
    int start = suffixAt(page, slots, entry);
    int size = cellEnd(page, slots, entry) - start;
    int bottom = suffixAt(page, slots, count);
    System.arraycopy(page, bottom, page, bottom + size, start - bottom);
    for (int at = slots + entry * SLOT_BYTES; at < slots + count * SLOT_BYTES; at += SLOT_BYTES) {
      LONG.set(page, at, (long) LONG.get(page, at + SLOT_BYTES) + size);
    }
    setCount(page, count);
  }

  /** Eight bytes of a key, which compare as an unsigned number. */
  static long wordAt(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  static int getInt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  static void setInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  /** Zero if the key starts with the page's prefix; otherwise its side of all the page's keys. */
  private static int comparePrefix(byte[] page, int prefixLength, byte[] key, int at, int length) {
    if (prefixLength <= Long.BYTES && length >= Long.BYTES) {
      // The usual case, which a library call would make several times slower.
      long mask = prefixLength == 0 ? 0 : -1L << (Long.SIZE - prefixLength * Byte.SIZE);
      return Long.compareUnsigned(
          (long) WORD.get(key, at) & mask, (long) WORD.get(page, PREFIX_AT) & mask);
    }
    int end = at + Math.min(length, prefixLength);
    return Arrays.compareUnsigned(key, at, end, page, PREFIX_AT, PREFIX_AT + prefixLength);
  }

  /** The first four bytes as an unsigned number, with zeros for those that are missing. */
  private static long head(byte[] bytes, int at, int length) {
    if (length >= Integer.BYTES) {
      return Integer.toUnsignedLong((int) HEAD.get(bytes, at));
    }
    long head = 0;
    for (int i = 0; i < length; i++) {
      head |= (bytes[at + i] & 0xffL) << (Byte.SIZE * (Integer.BYTES - 1 - i));
    }
    return head;
  }

  private static int hintsBelow(byte[] page, long head) {
    int below = 0;
    for (int step = STRETCHES / 2; step > 0; step /= 2) {
      below += step & maskIfBelow(Integer.toUnsignedLong(getInt(page, hintAt(below + step))), head);
    }
    return below;
  }

  /** The first entry in {@code [from, to)} whose head is not below this one, or else {@code to}. */
  private static int firstHeadFrom(byte[] page, int slots, long head, int from, int to) {
    int first = from;
    for (int left = to - from; left > 0; left /= 2) {
      int half = (left + 1) / 2;
      first += half & maskIfBelow(headAt(page, slots, first + half - 1), head);
    }
    return first;
  }

  /** Lets a bisection do without branches, each of which would be a coin toss for the processor. */
  private static int maskIfBelow(long head, long other) {
    return (int) ((head - other) >> (Long.SIZE - 1));
  }

  private static int hintAt(int hint) {
    return HINTS_AT + (hint - 1) * Integer.BYTES;
  }

  private static long headAt(byte[] page, int slots, int entry) {
    return Integer.toUnsignedLong(getInt(page, slots + entry * SLOT_BYTES + Integer.BYTES));
  }

  private static int lengthAndFlag(byte[] page, int slots, int entry) {
    return getShort(page, slots + entry * SLOT_BYTES + Short.BYTES);
  }

  private static int highAt(byte[] page) {
    return END - getShort(page, HIGH_LENGTH_AT);
  }

  private static int lowAt(byte[] page) {
    return highAt(page) - getShort(page, LOW_LENGTH_AT);
  }

  private static int getShort(byte[] page, int at) {
    return (char) CHAR.get(page, at);
  }

  private static void setShort(byte[] page, int at, int value) {
    CHAR.set(page, at, (char) value);
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, LITTLE_ENDIAN);
  }
}
