package dev.belfry.nbtree;

import java.util.Arrays;

/**
 * Consecutive entries of one level with their whole keys, on their way into pages. Above the leaves
 * an entry is a child with its low key. A <em>cut</em> is the place before the entry of that
 * number.
 */
final class Run {
  static final byte[] NO_KEY = {};

  private final int pageEntries;

  private byte[] bytes = new byte[Page.BYTES];
  private int[] starts = new int[64];
  private int[] keyLengths = new int[starts.length];
  private boolean[] overflows = new boolean[starts.length];
  private int count;
  private int level;
  private byte[] low = NO_KEY;
  private byte[] high = NO_KEY;

  Run(int pageEntries) {
    this.pageEntries = pageEntries;
  }

  void clear(int newLevel) {
    level = newLevel;
    count = 0;
    setBounds(NO_KEY, NO_KEY);
  }

  /** Sets the low key of the first leaf, and the high key of the last. */
  void setBounds(byte[] lowKey, byte[] highKey) {
    low = lowKey;
    high = highKey;
  }

  int level() {
    return level;
  }

  int count() {
    return count;
  }

  /** The size of the entries before a cut, with their slots and without compression. */
  int weight(int cut) {
    return starts[cut] + cut * Page.SLOT_BYTES;
  }

  /** Whether a key may come next. */
  boolean endsBelow(byte[] key, int at, int length) {
    if (count == 0) {
      return true;
    }
    // Whole words settle most comparisons sooner than the library's call starts.
    int lastAt = starts[count - 1];
    int shared = Math.min(keyLengths[count - 1], length);
    for (int same = 0; shared - same >= Long.BYTES; same += Long.BYTES) {
      long lastWord = Page.wordAt(bytes, lastAt + same);
      long word = Page.wordAt(key, at + same);
      if (lastWord != word) {
        return Long.compareUnsigned(lastWord, word) < 0;
      }
    }
    return Arrays.compareUnsigned(bytes, lastAt, valueAt(count - 1), key, at, at + length) < 0;
  }

  /** Adds an entry whose key is followed by its value. */
  void add(byte[] entry, int at, int keyLength, int valueLength, boolean overflowing) {
    int start = append(keyLength, valueLength, overflowing);
    System.arraycopy(entry, at, bytes, start, keyLength + valueLength);
  }

  void add(byte[] key, byte[] value, boolean overflowing) {
    int start = append(key.length, value.length, overflowing);
    System.arraycopy(key, 0, bytes, start, key.length);
    System.arraycopy(value, 0, bytes, start + key.length, value.length);
  }

  void addChild(byte[] lowKey, int pageId, int leaves) {
    int start = append(lowKey.length, Page.CHILD_BYTES, false);
    System.arraycopy(lowKey, 0, bytes, start, lowKey.length);
    Page.setInt(bytes, start + lowKey.length, pageId);
    Page.setInt(bytes, start + lowKey.length + Integer.BYTES, leaves);
  }

  /** Adds another run's entries, from this one on. */
  void addRest(Run source, int from) {
    for (int i = from; i < source.count; i++) {
      add(
          source.bytes,
          source.starts[i],
          source.keyLengths[i],
          source.valueLength(i),
          source.overflows[i]);
    }
  }

  /** Adds a page's entries, which do not include an inner page's first child. */
  void addEntries(byte[] page, int from, int to) {
    int slots = Page.slots(page);
    int prefixLength = Page.prefixLength(page);
    for (int entry = from; entry < to; entry++) {
      int cellAt = Page.suffixAt(page, slots, entry);
      int cellLength = Page.cellEnd(page, slots, entry) - cellAt;
      int suffixLength = Page.suffixLength(page, slots, entry);
      int start = append(
          prefixLength + suffixLength,
          cellLength - suffixLength,
          Page.overflows(page, slots, entry));
      System.arraycopy(page, Page.PREFIX_AT, bytes, start, prefixLength);
      System.arraycopy(page, cellAt, bytes, start + prefixLength, cellLength);
    }
  }

  /** Forgets the entries before a cut. */
  void dropBefore(int cut) {
    low = boundary(cut);
    int shift = starts[cut];
    count -= cut;
    for (int i = 0; i <= count; i++) {
      starts[i] = starts[cut + i] - shift;
    }
    System.arraycopy(bytes, shift, bytes, 0, starts[count]);
    System.arraycopy(keyLengths, cut, keyLengths, 0, count);
    System.arraycopy(overflows, cut, overflows, 0, count);
  }

  /** The separator at a cut: between leaves, the shortest that tells the two sides apart. */
  byte[] boundary(int cut) {
    if (level == 0 && (cut == 0 || cut == count)) {
      return cut == 0 ? low : high;
    }
    return Arrays.copyOfRange(bytes, starts[cut], starts[cut] + boundaryLength(cut));
  }

  int boundaryLength(int cut) {
    if (level > 0) {
      return keyLengths[cut];
    }
    return cut == 0 ? low.length : cut == count ? high.length : sharedBytes(cut - 1, cut) + 1;
  }

  /** How many leaves lie at or below a page of these entries. */
  int leaves(int from, int to) {
    if (level == 0) {
      return 1;
    }
    int leaves = 0;
    for (int i = from; i < to; i++) {
      leaves += Page.getInt(bytes, valueAt(i) + Integer.BYTES);
    }
    return leaves;
  }

  /** Whether one page holds these entries. It always holds one. */
  boolean fits(int from, int to) {
    int first = firstKeyed(from);
    if (to - first > pageEntries) {
      return false;
    }
    int prefixLength = prefixLength(first, to);
    int bounds = level == 0 ? boundaryLength(from) + boundaryLength(to) : 0;
    int entries = weight(to) - weight(first) - (to - first) * prefixLength;
    return Page.slotsAfterPrefix(prefixLength) + entries + bounds <= Page.END;
  }

  /** A cut no later than {@code limit} that fills a page which starts at {@code from}. */
  int fullPageEnd(int from, int limit) {
    int fitting = from + 1;
    int tooFar = Math.min(limit, from + Page.MAX_ENTRIES) + 1;
    if (fits(from, tooFar - 1)) {
      return tooFar - 1;
    }
    while (tooFar - fitting > 1) {
      int middle = (fitting + tooFar) >>> 1;
      if (fits(from, middle)) {
        fitting = middle;
      } else {
        tooFar = middle;
      }
    }
    return fitting;
  }

  /** Writes entries that {@linkplain #fits fit} as a page, whose links the caller sets. */
  void write(int from, int to, byte[] page) {
    int first = firstKeyed(from);
    int prefixLength = prefixLength(first, to);
    if (level == 0) {
      // In an empty run the first cut is also the last.
      byte[] highKey = to == count ? high : boundary(to);
      Page.format(page, 0, bytes, starts[first], prefixLength, boundary(from), highKey);
    } else {
      Page.format(page, level, bytes, starts[first], prefixLength, NO_KEY, NO_KEY);
      copyValue(from, page, Page.FIRST_CHILD_AT);
    }
    int slots = Page.slots(page);
    int cellAt = Page.cellEnd(page, slots, 0);
    for (int i = first; i < to; i++) {
      int cellLength = starts[i + 1] - starts[i] - prefixLength;
      cellAt -= cellLength;
      System.arraycopy(bytes, starts[i] + prefixLength, page, cellAt, cellLength);
      Page.setSlot(page, slots, i - first, cellAt, keyLengths[i] - prefixLength, overflows[i]);
    }
    Page.setCount(page, to - first);
  }

  /** Inserts one of these entries into a page, if it goes in without a rewrite. */
  boolean tryInsert(int i, byte[] page, int entry) {
    if (Page.count(page) >= pageEntries
        || !Page.accepts(page, bytes, starts[i], keyLengths[i], valueLength(i))) {
      return false;
    }
    copyValue(
        i,
        page,
        Page.insert(page, entry, bytes, starts[i], keyLengths[i], valueLength(i), overflows[i]));
    return true;
  }

  void copyValue(int i, byte[] page, int at) {
    System.arraycopy(bytes, valueAt(i), page, at, valueLength(i));
  }

  /** The first entry of a page whose key is stored there. */
  int firstKeyed(int from) {
    return level == 0 ? from : from + 1;
  }

  private int prefixLength(int first, int to) {
    return first == to ? 0 : sharedBytes(first, to - 1);
  }

  private int sharedBytes(int i, int j) {
    int at = Arrays.mismatch(bytes, starts[i], valueAt(i), bytes, starts[j], valueAt(j));
    return at < 0 ? keyLengths[i] : at;
  }

  private int valueAt(int i) {
    return starts[i] + keyLengths[i];
  }

  private int valueLength(int i) {
    return starts[i + 1] - valueAt(i);
  }

  /** Makes room for an entry, and returns where it starts. */
  private int append(int keyLength, int valueLength, boolean overflowing) {
    if (count + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      keyLengths = Arrays.copyOf(keyLengths, starts.length);
      overflows = Arrays.copyOf(overflows, starts.length);
    }
    int start = starts[count];
    int end = start + keyLength + valueLength;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end + end / 2);
    }
    keyLengths[count] = keyLength;
    overflows[count] = overflowing;
    starts[++count] = end;
    return start;
  }
}
